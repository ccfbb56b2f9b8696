package dev.slipway.e2e;

import dev.slipway.site.Transport;
import dev.slipway.site.ssh.SshLogin;
import dev.slipway.site.ssh.SshTransport;
import java.util.List;

/** Logins to the sandbox from the tests' own JVM. */
final class SshLogins {
  private SshLogins() {}

  static Transport as(String user) {
    int port = Sandbox.forward("login", 22);
    String hostKey = Sandbox.loginAs("root", "cat", "/run/site/ssh/host-ed25519.pub").ok();
    return new SshTransport(
        new SshLogin(
            List.of("127.0.0.1:" + port),
            List.of(),
            "[127.0.0.1]:" + port + " " + hostKey,
            user,
            Sandbox.loginAs("root", "cat", "/run/site/ssh/" + user).stdout(),
            null,
            null));
  }
}
