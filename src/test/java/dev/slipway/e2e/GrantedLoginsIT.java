package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.site.LoginException;
import dev.slipway.site.Transport;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Logins on the terms that sites set: a second factor, and certificates that soon expire. */
class GrantedLoginsIT {
  @Test
  void aRoundThatAsksNothingIsAnswered() throws IOException {
    try (Transport ssh = SshLogins.as(Account.with("exempt", "").name())) {
      assertThat(ssh.start("exit 7").waitFor(Job.PATIENCE)).isEqualTo(7);
    }
  }

  @Test
  void aRealSecondFactorIsNamedAndNotGuessedAt() {
    String user = Account.with("otp", "").name();
    try (Transport ssh = SshLogins.as(user)) {
      assertThatThrownBy(ssh::connect)
          .hasMessageContaining("the key was accepted, but the host wants a second factor")
          .extracting("kind")
          .isEqualTo(LoginException.Kind.REFUSED);
    }
    assertThat(
            Job.until(
                "sshd has seen it off",
                () -> Sandbox.logs("sshd"),
                log -> log.contains("authenticating user " + user)))
        .doesNotContain("Authentication failure for " + user);
  }

  @Test
  void aWrongKeyIsNotTakenForASecondFactor() {
    Account account = Account.with("otp", "");
    account.shell("rm .ssh/authorized_keys");
    try (Transport ssh = SshLogins.as(account.name())) {
      assertThatThrownBy(ssh::connect).hasMessageContaining("refused the key");
    }
  }

  @Test
  void aCertificateThatIsReplacedCutsNothingThatRuns() throws IOException {
    Account account = Account.with("certified", "");
    account.shell("rm .ssh/authorized_keys");
    certify(account, 1);
    try (Cluster cluster = account.cluster("")) {
      String in = "--namespace=" + cluster.name();
      Job job =
          cluster.run(
              "long",
              "command: [sh, -c, 'echo up; until test -e done; do sleep 0.3; done; echo over']");
      try (Plugin.Running logs = Plugin.Running.slurm("logs", "-f", in, job.name())) {
        logs.expect("up");
        try (Plugin.Running session = Plugin.Running.slurm("exec", in, job.name(), "--", "sh")) {
          session.type("echo before\n");
          session.expect("before");

          certify(account, 2);
          Job.until(
              "a login with the new certificate",
              () -> Sandbox.logs("sshd"),
              log -> log.contains(account.name() + " (serial 2)"));

          assertThat(slurm("exec", in, job.name(), "--", "echo", "new").ok()).isEqualTo("new");
          session.type("echo after\n");
          session.expect("after");
          session.type("touch done; exit\n");
          logs.expect("over");
        }
      }
      assertThat(job.succeeds().restarts()).isZero();
    }
  }

  /** As a site's signer does, which makes a new key each time. */
  private static void certify(Account account, int serial) {
    String key = account.key() + "." + serial;
    Account.asRoot(
        "ssh-keygen -q -t ed25519 -N '' -f %s && ssh-keygen -q -s /run/site/ssh/user-ca -I %s -n %2$s -z %d -V -1m:+10m %1$s.pub"
            .formatted(key, account.name(), serial));
    account.keep(
        "--from-file=ssh-privatekey=%s --from-file=ssh-certificate=%1$s-cert.pub".formatted(key));
  }
}
