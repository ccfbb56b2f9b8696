package dev.slipway.site.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;

/** A fresh Ed25519 key, in OpenSSH's formats. */
public record NewKey(String privateKey, String publicKey) {
  public static NewKey make(String comment) {
    try {
      KeyPair pair = KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256);
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(pair, "", null, text);
      return new NewKey(
          text.toString(UTF_8), PublicKeyEntry.toString(pair.getPublic()) + " " + comment);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("no key can be made", e);
    }
  }

  @Override
  public String toString() {
    return publicKey;
  }
}
