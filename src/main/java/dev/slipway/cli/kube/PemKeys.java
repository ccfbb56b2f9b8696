package dev.slipway.cli.kube;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.interfaces.ECKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the private keys that kubeconfigs hold. The JDK knows only PKCS #8, so wrap the others. */
final class PemKeys {
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION = {2, 1, 0};
  private static final byte[] RSA = {6, 9, 42, -122, 72, -122, -9, 13, 1, 1, 1, 5, 0};
  private static final byte[] EC = {6, 7, 42, -122, 72, -50, 61, 2, 1};

  private PemKeys() {}

  /** The other half of a public key, which tells the algorithm and the curve. */
  static PrivateKey read(byte[] pem, PublicKey publicKey) throws GeneralSecurityException {
    Matcher block =
        Pattern.compile("-----BEGIN (RSA |EC |)PRIVATE KEY-----([^-]+)-----END")
            .matcher(new String(pem, US_ASCII));
    if (!block.find()) {
      throw new InvalidKeySpecException("the client key is not an unencrypted PEM key");
    }
    byte[] der = Base64.getMimeDecoder().decode(block.group(2));
    if (!block.group(1).isEmpty()) {
      byte[] algorithm =
          publicKey instanceof ECKey ec ? element(SEQUENCE, EC, curve(ec)) : element(SEQUENCE, RSA);
      der = element(SEQUENCE, VERSION, algorithm, element(OCTET_STRING, der));
    }
    return KeyFactory.getInstance(publicKey.getAlgorithm())
        .generatePrivate(new PKCS8EncodedKeySpec(der));
  }

  private static byte[] curve(ECKey key) throws GeneralSecurityException {
    try {
      AlgorithmParameters parameters = AlgorithmParameters.getInstance("EC");
      parameters.init(key.getParams());
      return parameters.getEncoded();
    } catch (IOException e) {
      throw new InvalidKeySpecException("the client key's curve is unknown", e);
    }
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream der = new ByteArrayOutputStream();
    der.write(tag);
    if (length > 255) {
      der.write(0x82);
      der.write(length >> 8);
    } else if (length > 127) {
      der.write(0x81);
    }
    der.write(length);
    Arrays.stream(parts).forEach(der::writeBytes);
    return der.toByteArray();
  }
}
