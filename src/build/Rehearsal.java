import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/** Runs the plugin against a stand-in server, only so that the JVM lists the classes it loads. */
public final class Rehearsal {
  private static final char[] PASSWORD = "rehearsal".toCharArray();
  private static final String JOB =
      """
      {"metadata": {"name": "a"}, "status": {"phase": "Succeeded"}, "ranks": [{"rank": 0}]}""";
  private static final byte[] FRAMES = {1, 0, 0, 0, 1, 'a', 8, 0, 0, 0, 1, '0'};

  public static void main(String[] arguments) throws Exception {
    Path work = Path.of(arguments[0]);
    KeyStore keys = KeyStore.getInstance(work.resolve("keys.p12").toFile(), PASSWORD);
    HttpsServer server = serve(keys);
    try {
      Files.writeString(work.resolve("a.sh"), "#!/bin/sh\n#SBATCH -N2 -t 1 --mem=1G\ntrue\n");
      List<String> commands = List.of("submit --wait -o json a.sh", "logs a", "top a", "wait a");
      for (int i = 0; i < commands.size(); i++) {
        writeKubeconfig(work, keys, i % 2 == 0 ? "rsa" : "ec", server.getAddress().getPort());
        run(work, arguments[1], i, commands.get(i));
      }
      run(work, arguments[1], commands.size(), "import a.sh");
      Files.writeString(Files.createDirectory(work.resolve("a")).resolve(".gitignore"), "*.o\n/a?/\n");
      run(work, arguments[1], commands.size() + 1, "submit --dry-run --source a a.sh");
      run(work, arguments[1], commands.size() + 2, "run --no-source -N1 -- a $b");
    } finally {
      server.stop(0);
    }
  }

  private static HttpsServer serve(KeyStore keys) throws Exception {
    KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
    own.init(keys, PASSWORD);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters mutual = context.getDefaultSSLParameters();
            mutual.setNeedClientAuth(true);
            parameters.setSSLParameters(mutual);
          }
        });
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            boolean log = exchange.getRequestURI().getPath().endsWith("/log");
            exchange.sendResponseHeaders(200, log ? 0 : JOB.length());
            exchange.getResponseBody().write(log ? FRAMES : JOB.getBytes());
          }
        });
    server.start();
    return server;
  }

  private static void writeKubeconfig(Path work, KeyStore keys, String user, int port)
      throws Exception {
    String rsa = pem("CERTIFICATE", keys.getCertificate("rsa").getEncoded());
    String ec = pem("CERTIFICATE", keys.getCertificate("ec").getEncoded());
    Files.writeString(work.resolve("ca.crt"), rsa + ec);
    Files.writeString(work.resolve("user.crt"), user.equals("rsa") ? rsa : ec);
    Files.writeString(
        work.resolve("user.key"), pem("PRIVATE KEY", keys.getKey(user, PASSWORD).getEncoded()));
    Files.writeString(
        work.resolve("kubeconfig"),
        """
        current-context: a
        contexts: [{name: a, context: {cluster: a, user: a}}]
        users: [{name: a, user: {client-certificate: user.crt, client-key: user.key}}]
        clusters:
          - name: a
            cluster:
              server: "https://127.0.0.1:%d"
              tls-server-name: localhost
              certificate-authority: ca.crt
        """
            .formatted(port));
  }

  private static String pem(String type, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(type, Base64.getMimeEncoder().encodeToString(der), type);
  }

  private static void run(Path work, String jar, int number, String words)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(System.getProperty("java.home") + "/bin/java");
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:off"));
    command.add("-XX:DumpLoadedClassList=" + number + ".loaded");
    command.addAll(List.of("-cp", jar, "dev.slipway.cli.KubectlSlurm", "--kubeconfig=kubeconfig"));
    command.addAll(List.of(words.split(" ")));
    ProcessBuilder plugin = new ProcessBuilder(command).directory(work.toFile()).inheritIO();
    plugin.environment().put("XDG_CACHE_HOME", work.toString());
    if (plugin.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() != 0) {
      throw new IOException("kubectl-slurm " + words + " failed");
    }
  }
}
