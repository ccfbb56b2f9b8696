package dev.slipway.cli.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Secures connections as a kubeconfig asks. */
final class Tls {
  private static final char[] NO_PASSWORD = {};

  private final SSLSocketFactory factory;
  private final boolean verifies;
  private final String serverName;

  Tls(JsonNode cluster, Identity identity) throws IOException {
    verifies = !cluster.path("insecure-skip-tls-verify").asBoolean();
    serverName = cluster.path("tls-server-name").asText("");
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys(identity), trust(cluster), null);
      factory = context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new PluginException("the kubeconfig's certificates are unusable: " + e.getMessage(), e);
    }
  }

  /** Loads the TLS classes on another core, while the command line is still being read. */
  static void warmUp() throws GeneralSecurityException, ClassNotFoundException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(new KeyManager[0], new TrustManager[0], null);
    context.createSSLEngine();
    KeyPairGenerator.getInstance("X25519").generateKeyPair();
    KeyPairGenerator.getInstance("EC").generateKeyPair();
    // The JDK reads all of its own authorities whenever it checks a host's name.
    Class.forName("sun.security.util.AnchorCertificates");
  }

  Socket secure(Socket plain, String host, int port) throws IOException {
    return handshake(plain, serverName.isEmpty() ? host : serverName, port);
  }

  /** As in kubectl, the cluster's authority vouches for its proxy too. */
  Socket secureProxy(Socket plain, String host, int port) throws IOException {
    return handshake(plain, host, port);
  }

  private Socket handshake(Socket plain, String host, int port) throws IOException {
    SSLSocket socket = (SSLSocket) factory.createSocket(plain, host, port, true);
    if (verifies) {
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
    }
    socket.startHandshake();
    return socket;
  }

  private static KeyManager[] keys(Identity identity) throws GeneralSecurityException, IOException {
    if (identity.certificate().isEmpty() || identity.key().isEmpty()) {
      return new KeyManager[0];
    }
    Certificate[] chain = certificates(identity.certificate().get());
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "user", PemKeys.read(identity.key().get(), chain[0].getPublicKey()), NO_PASSWORD, chain);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, NO_PASSWORD);
    return keys.getKeyManagers();
  }

  private TrustManager[] trust(JsonNode cluster) throws GeneralSecurityException, IOException {
    if (!verifies) {
      return new TrustManager[] {new AnyServer()};
    }
    KeyStore store = null; // The system's authorities, unless the kubeconfig names its own.
    Optional<byte[]> authorities = Kubeconfig.pem(cluster, "certificate-authority");
    if (authorities.isPresent()) {
      store = emptyStore();
      for (Certificate authority : certificates(authorities.get())) {
        store.setCertificateEntry("authority-" + store.size(), authority);
      }
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    return trust.getTrustManagers();
  }

  private static Certificate[] certificates(byte[] pem) throws GeneralSecurityException {
    Certificate[] certificates =
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem))
            .toArray(new Certificate[0]);
    if (certificates.length == 0) {
      throw new GeneralSecurityException("a certificate file is empty");
    }
    return certificates;
  }

  /** It never leaves memory. The default type would spend 10,000 rounds on encrypting the key. */
  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  /** What {@code insecure-skip-tls-verify} asks for. */
  private static final class AnyServer implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
