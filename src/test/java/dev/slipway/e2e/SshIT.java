package dev.slipway.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.slipway.site.LoginException;
import dev.slipway.site.LoginException.Kind;
import dev.slipway.site.RefusalGuard;
import dev.slipway.site.Transport;
import dev.slipway.site.ssh.SshLogin;
import dev.slipway.site.ssh.SshTimeouts;
import dev.slipway.site.ssh.SshTransport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The SSH transport against OpenSSH: the sandbox's sshd, and one of the test's own beside it. */
class SshIT {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final String HOME = "/tmp/ssh-it-" + UUID.randomUUID();
  private static final int OWN_PORT = 2223;

  private static Map<String, String> files;
  private static String host;
  private static String own;

  @BeforeAll
  static void makeKeys() throws IOException {
    String script;
    try (InputStream in = SshIT.class.getResourceAsStream("/ssh/prepare.sh")) {
      script = new String(in.readAllBytes(), UTF_8);
    }
    files = new HashMap<>();
    String listing = Sandbox.loginWithInput("root", script, "bash", "-s", HOME, "" + OWN_PORT).ok();
    listing
        .lines()
        .map(line -> line.split(" "))
        .forEach(
            file -> files.put(file[0], new String(Base64.getDecoder().decode(file[1]), UTF_8)));
    host = "127.0.0.1:" + Sandbox.forward("login", 22);
    own = "127.0.0.1:" + Sandbox.forward("login", OWN_PORT);
  }

  @AfterAll
  static void stopOwnSshd() {
    Sandbox.loginAs("root", "sh", "-c", "kill $(cat $0/pid) && rm -r $0", HOME).ok();
  }

  @ParameterizedTest
  @CsvSource({"ed25519,", "ecdsa,", "rsa,", "rsa-pem,", "locked, sesame", "locked-pem, 'sesame\n'"})
  void eachKindOfKeyLogsIn(String key, String passphrase) throws IOException {
    assertThat(
            whoAmI(
                new SshLogin(
                    List.of(own),
                    List.of(),
                    pin("ed25519"),
                    "usera",
                    files.get(key),
                    null,
                    passphrase)))
        .isEqualTo("usera");
  }

  @ParameterizedTest
  @CsvSource({
    "ed25519,, ' '",
    "rsa-pem,, ' '",
    "locked-pem, sesame, ' '",
    "ecdsa,, \\n",
    "rsa,, '\r\n'"
  })
  void aPastedKeyWhoseLineEndsChangedAndAByteOrderMarkAreRead(
      String key, String passphrase, String lineEnd) throws IOException {
    String pasted = "\uFEFF" + files.get(key).replace("\n", lineEnd);
    assertThat(
            whoAmI(
                new SshLogin(
                    List.of(own),
                    List.of(),
                    "\uFEFF" + pin("ed25519"),
                    "usera",
                    pasted,
                    null,
                    passphrase)))
        .isEqualTo("usera");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ecdsa", "rsa"})
  void certificatesLogInWhereTheBareKeyDoesNot(String key) throws IOException {
    assertThat(whoAmI(certified(key, key + "-cert.pub"))).isEqualTo("userb");
  }

  @Test
  void unusableCredentialsAreNamedAndNeverQuoted() {
    assertRefused(certified("ed25519", "expired-cert.pub"), Kind.REFUSED, "put a fresh one");
    assertRefused(certified("rsa", "ecdsa-cert.pub"), Kind.REFUSED, "for another key");
    assertRefused(certified("rsa", "rsa.pub"), Kind.REFUSED, "not an OpenSSH certificate");
    assertRefused(certified("rsa.pub", "none"), Kind.REFUSED, "holds no private key");
    assertRefused(certified("locked", "none"), Kind.REFUSED, "add its passphrase");
    assertRefused(
        new SshLogin(List.of(host), List.of(), "", "usera", files.get("locked"), null, "wrong"),
        Kind.REFUSED,
        "passphrase");
  }

  @Test
  void refusedKeysAreNotOfferedToTheNextHost() {
    // The second host would take this key.
    assertRefused(
        new SshLogin(
            List.of(host, own), List.of(), pin("ed25519"), "usera", files.get("ecdsa"), null, null),
        Kind.REFUSED,
        "refused the key SHA256:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ecdsa", "rsa"})
  void anyOnePinnedKeyIsEnough(String type) throws IOException {
    assertThat(whoAmI(usera(List.of(host), List.of(), pin(type)))).isEqualTo("usera");
  }

  @Test
  void unknownChangedAndRevokedHostKeysAreRefusedWithTheirFingerprint() {
    String fingerprint = files.get("fingerprint").strip();
    String stranger = "127.0.0.1 " + files.get("ed25519.pub");
    assertRefused(
        usera(List.of(host), List.of(), stranger), Kind.HOST_KEY, fingerprint + ") has changed");
    assertRefused(
        usera(List.of(host), List.of(), "[127.0.0.1]:1 " + files.get("host-ed25519.pub")),
        Kind.HOST_KEY,
        ") is unknown");
    assertRefused(
        usera(
            List.of(host),
            List.of(),
            pin("ed25519") + "@revoked * " + files.get("host-ed25519.pub")),
        Kind.HOST_KEY,
        "revoked");
    assertRefused(
        usera(List.of(host), List.of(), "# a comment\nnonsense"),
        Kind.HOST_KEY,
        "line 2 of knownHosts");
  }

  @Test
  void jumpHostsChainAndEachIsCheckedByItsOwnName() throws IOException {
    List<String> jumps = List.of(host, "usera@login:2222");
    String hashed = files.get("hashed");
    assertThat(hashed).startsWith("|1|");
    assertThat(whoAmI(usera(List.of("no-such-host", "localhost"), jumps, pin("ed25519") + hashed)))
        .isEqualTo("usera");
    assertRefused(
        usera(List.of("localhost"), List.of(host), pin("ed25519")),
        Kind.HOST_KEY,
        "host key of localhost");
    assertRefused(
        usera(List.of("login"), List.of("userb@" + host), pin("ed25519") + hashed),
        Kind.REFUSED,
        "jump host");
  }

  @Test
  void hostCertificatesCountForTheirOwnNamesOnly() throws IOException {
    String authority = "@cert-authority * " + files.get("ecdsa.pub");
    String first = "[127.0.0.1]:" + host.split(":")[1] + " " + files.get("host-rsa.pub");
    assertThat(whoAmI(usera(List.of("login:" + OWN_PORT), List.of(host), first + authority)))
        .isEqualTo("usera");
    assertRefused(usera(List.of(own), List.of(), authority), Kind.HOST_KEY, "is unknown");
    assertRefused(
        usera(
            List.of("login:" + OWN_PORT),
            List.of(host),
            first + "@cert-authority * " + files.get("rsa.pub")),
        Kind.HOST_KEY,
        "is unknown");
  }

  @Test
  void hostsThatAreDownOrSilentArePassedOver() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket unlistened = new Socket()) {
      unlistened.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      List<String> dead =
          List.of("127.0.0.1:" + unlistened.getLocalPort(), "127.0.0.1:" + silent.getLocalPort());
      SshTimeouts brief = new SshTimeouts(LIMIT, Duration.ofSeconds(8), LIMIT);
      try (Transport ssh =
          new SshTransport(
              usera(List.of(dead.get(0), dead.get(1), host), List.of(), pin("rsa")), brief)) {
        assertThat(run(ssh, "id -un")).isEqualTo("usera");
      }
      assertRefused(
          usera(dead.subList(0, 1), List.of(), ""), Kind.UNREACHABLE, "Connection refused");
    }
  }

  @Test
  void oneConnectionServesAllCommandsAndComesBackWhenItHasDroppedOrHung() throws IOException {
    SshTimeouts watchful = new SshTimeouts(LIMIT, LIMIT, Duration.ofSeconds(1));
    try (Transport ssh =
        new SshTransport(usera(List.of(host), List.of(), pin("ed25519")), watchful)) {
      String first = run(ssh, "echo $PPID");
      assertThat(run(ssh, "echo $PPID")).isEqualTo(first);
      assertThatIOException()
          .isThrownBy(() -> run(ssh, "kill -KILL $PPID"))
          .withMessageContaining("dropped");
      String second = run(ssh, "echo $PPID");
      assertThat(second).isNotEqualTo(first);
      try {
        assertThatIOException()
            .isThrownBy(() -> run(ssh, "kill -STOP $PPID"))
            .withMessageContaining("dropped");
        assertThat(run(ssh, "echo $PPID")).isNotIn(first, second);
      } finally {
        Sandbox.login("kill", "-KILL", second).ok();
      }
    }
  }

  @Test
  void closingEndsBlockedReadsAndWritesAndLeavesTheConnection() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Transport ssh = new SshTransport(usera(List.of(host), List.of(), pin("ed25519")))) {
      String connection = run(ssh, "echo $PPID");
      Transport.Command deaf = ssh.start("sleep 30");
      Future<?> reading = threads.submit(() -> deaf.stdout().read());
      Future<?> writing =
          threads.submit(
              () -> new ByteArrayInputStream(new byte[16 << 20]).transferTo(deaf.stdin()));
      assertThatIOException().isThrownBy(() -> deaf.waitFor(Duration.ofSeconds(1)));
      deaf.close();
      await().atMost(Duration.ofSeconds(20)).until(() -> reading.isDone() && writing.isDone());
      for (int i = 0; i < 15; i++) {
        try (Transport.Command flood = ssh.start("exec yes")) {
          assertThat(flood.stdout().readNBytes(100_000)).hasSize(100_000);
        }
      }
      assertThat(run(ssh, "echo $PPID")).isEqualTo(connection);
    } finally {
      threads.shutdownNow();
    }
  }

  private static SshLogin usera(List<String> hosts, List<String> jumps, String knownHosts) {
    return new SshLogin(hosts, jumps, knownHosts, "usera", files.get("usera"), null, null);
  }

  private static SshLogin certified(String key, String certificate) {
    return new SshLogin(
        List.of(host),
        List.of(),
        pin("ed25519"),
        "userb",
        files.get(key),
        files.get(certificate),
        null);
  }

  private static String pin(String type) {
    return "127.0.0.1 " + files.get("host-" + type + ".pub");
  }

  private static void assertRefused(SshLogin login, Kind kind, String words) {
    LoginException refusal = catchThrowableOfType(LoginException.class, () -> whoAmI(login));
    assertThat(refusal).hasMessageContaining(words).hasMessageNotContaining("PRIVATE KEY");
    assertThat(refusal.kind()).isEqualTo(kind);
  }

  private static String whoAmI(SshLogin login) throws IOException {
    try (Transport ssh = new SshTransport(login)) {
      return run(ssh, "id -un");
    }
  }

  @Test
  void callersShareOneDialOfAHostThatIsAway() throws Exception {
    try (ServerSocket away = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Transport ssh =
            new RefusalGuard(
                new SshTransport(
                    usera(
                        List.of("127.0.0.1:" + away.getLocalPort()), List.of(), pin("ed25519"))))) {
      List<Thread> callers =
          IntStream.range(0, 20)
              .mapToObj(i -> new Thread(new FutureTask<>(() -> ssh.start("true"))))
              .toList();
      callers.forEach(Thread::start);
      await()
          .atMost(Job.PATIENCE)
          .until(
              () ->
                  callers.stream()
                          .filter(caller -> caller.getState() == Thread.State.BLOCKED)
                          .count()
                      == 19);

      away.accept().close();
      for (Thread caller : callers) {
        caller.join();
      }

      away.setSoTimeout(1);
      assertThatThrownBy(away::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  private static String run(Transport ssh, String line) throws IOException {
    try (Transport.Command command = ssh.start(line)) {
      String output = new String(command.stdout().readAllBytes(), UTF_8).strip();
      assertThat(command.waitFor(LIMIT)).isZero();
      return output;
    }
  }
}
