import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManagerFactory;

/** Runs the plugin against a stand-in server, only so that the JVM lists the classes it loads. */
public final class Rehearsal {
  private static final char[] PASSWORD = "rehearsal".toCharArray();
  private static final List<String> COMMANDS =
      List.of(
          "submit --wait -o json a.sh",
          "logs a",
          "top a",
          "wait a",
          "status a",
          "list",
          "import a.sh",
          "run --source a -N1 -- a $b",
          "sync a :a",
          "cp :a copy");
  private static final String JOB =
      """
      "metadata": {"name": "a", "creationTimestamp": "2026-01-01T00:00:00Z"}, "spec": {"command": ["a"]},
      "status": {"phase": "Succeeded", "startTime": "2026-01-01T00:00:00Z"}, "ranks": [{"rank": 0}]""";

  // The numbers of Frame.Kind.
  private static final int DATA = 1;
  private static final int END_OF_INPUT = 2;
  private static final int ENTRY = 7;
  private static final int EXIT = 8;

  public static void main(String[] arguments) throws Exception {
    Path work = Path.of(arguments[0]);
    KeyStore keys = KeyStore.getInstance(work.resolve("keys.p12").toFile(), PASSWORD);
    Files.writeString(work.resolve("a.sh"), "#!/bin/sh\n#SBATCH -N2 -t 1 --mem=1G\ntrue\n");
    Files.writeString(Files.createDirectory(work.resolve("a")).resolve(".gitignore"), "*.o\n/a?/\n");
    try (SSLServerSocket server = listen(keys)) {
      new Thread(() -> serve(server)).start();
      for (int i = 0; i < COMMANDS.size(); i++) {
        writeKubeconfig(work, keys, i % 2 == 0 ? "rsa" : "ec", server.getLocalPort());
        run(work, arguments[1], i, COMMANDS.get(i));
      }
    }
  }

  /** As an API server does, it has its certificate from an authority, and prefers this cipher. */
  private static SSLServerSocket listen(KeyStore keys) throws Exception {
    KeyStore serving = KeyStore.getInstance("JKS");
    serving.load(null, null);
    serving.setKeyEntry(
        "server", keys.getKey("server", PASSWORD), PASSWORD, keys.getCertificateChain("server"));
    KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
    own.init(serving, PASSWORD);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
    SSLServerSocket server =
        (SSLServerSocket)
            context.getServerSocketFactory().createServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
    server.setEnabledCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"});
    server.setNeedClientAuth(true);
    return server;
  }

  private static void serve(SSLServerSocket server) {
    while (!server.isClosed()) {
      try (Socket socket = server.accept()) {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        String head = "";
        while (!head.endsWith("\r\n\r\n")) {
          head += (char) in.readUnsignedByte();
        }
        if (head.contains("Upgrade:")) {
          takeUpload(head, in, socket.getOutputStream());
        } else {
          answer(head, socket.getOutputStream());
        }
        in.transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        // The plugin has hung up; if it did so too soon, it fails.
      }
    }
  }

  private static void takeUpload(String head, DataInputStream in, OutputStream out)
      throws IOException {
    out.write("HTTP/1.1 101 Switching Protocols\r\n\r\n".getBytes(US_ASCII));
    skipInput(in);
    if (head.contains("/snapshot?")) {
      out.write(frame(DATA, "\1"));
      out.write(frame(END_OF_INPUT, ""));
      skipInput(in);
    }
    out.write(frame(EXIT, "0"));
  }

  private static void skipInput(DataInputStream in) throws IOException {
    int kind;
    do {
      kind = in.readByte();
      in.skipNBytes(in.readInt());
    } while (kind != END_OF_INPUT);
  }

  private static void answer(String head, OutputStream out) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    if (head.contains("/home?")) {
      body.write(frame(ENTRY, "FOLDER 0 0 "));
      body.write(frame(ENTRY, "FILE 1 0 a"));
    }
    if (head.contains(".frames")) {
      body.write(head.contains("list=true") ? new byte[0] : frame(DATA, "a"));
      body.write(frame(EXIT, "0"));
    } else {
      body.write("{%1$s, \"items\": [{%1$s}]}".formatted(JOB).getBytes(US_ASCII));
    }
    out.write(
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
            .formatted(body.size(), body.toString(US_ASCII))
            .getBytes(US_ASCII));
  }

  private static byte[] frame(int kind, String text) {
    return ByteBuffer.allocate(5 + text.length())
        .put((byte) kind)
        .putInt(text.length())
        .put(text.getBytes(US_ASCII))
        .array();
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
