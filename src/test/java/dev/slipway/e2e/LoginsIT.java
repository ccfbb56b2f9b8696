package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.e2e.Plugin.Running;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins as a platform engineer sets them up, each on a SlurmCluster and namespace of its own. */
class LoginsIT {
  private final String name = Plugin.unique("login");
  private final String in = "--namespace=" + name;

  @AfterEach
  void removeCluster() {
    Sandbox.kubectl("delete", "slurmjobs", "--all", in).ok();
    Sandbox.kubectl("delete", "slurmcluster", name).ok();
  }

  @ParameterizedTest
  @ValueSource(strings = {"usertcsh", "userzsh"})
  void shellsWithBannersWorkBehindJumpHosts(String user) throws IOException {
    giveKeyOf(user);
    createCluster(user, "hosts: ['login:1', localhost], jumpHosts: ['login:2222']", "");
    String job =
        Plugin.create(
            name, "shell", "command: [sh, -c, 'echo \"$(id -un) is up\"; exec sleep 600']");
    Plugin.awaitLog(name, job, user + " is up");
    Sandbox.Result plain = slurm("exec", in, job, "--", "sh", "-c", "echo \"$SCRATCH!\"");
    assertThat(plain.stdout() + plain.stderr()).isEqualTo("/home/" + user + "/scratch!\n");
    try (Running terminal =
        Running.onTerminal("kubectl slurm exec " + in + " " + job + " -- tty")) {
      assertThat(terminal.exitCode()).isZero();
      assertThat(terminal.output()).startsWith("/dev/pts/").doesNotContain("Welcome");
    }
  }

  @Test
  void refusedKeysAreTriedOnceAndRotatedOnesAtOnce() {
    // No other test has this account refused.
    long before = refusals();
    giveKeyOf("usertcsh");
    createCluster(
        "userzsh", "hosts: [login, 'login:2222']", "allowExec: false\n  allowPortForward: false");
    String job = Plugin.create(name, "rotated", "command: [sh, -c, 'echo is up; exec sleep 600']");
    await()
        .atMost(Plugin.PATIENCE)
        .until(() -> "LoginRefused".equals(Plugin.status(name, job).reason()));
    for (int i = 0; i < 2; i++) {
      assertThat(slurm("doctor", in).stdout())
          .contains("FAILED login", "refused the key SHA256:", "fix: put a key");
    }
    assertThat(refusals()).isEqualTo(before + 1);
    giveKeyOf("userzsh");
    Plugin.awaitLog(name, job, "is up");
    assertThat(mistake("exec", in, job, "--", "true")).contains("switched off exec");
    assertThat(mistake("port-forward", in, job, ":80")).contains("switched off port-forward");
  }

  private static long refusals() {
    return Sandbox.logs("sshd")
        .lines()
        .filter(line -> line.contains("authenticating user userzsh"))
        .count();
  }

  private void giveKeyOf(String user) {
    String key = Sandbox.loginAs("root", "base64", "-w0", "/run/site/ssh/" + user).ok();
    Sandbox.apply(
            "---\n{apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: slipway-system}, data: {ssh-privatekey: '%s'}}"
                .formatted(name, key))
        .ok();
  }

  private void createCluster(String user, String route, String more) {
    Sandbox.apply(
            """
            apiVersion: v1
            kind: Namespace
            metadata: {name: %1$s}
            ---
            apiVersion: slipway.dev/v1alpha1
            kind: SlurmCluster
            metadata: {name: %1$s}
            spec:
              ssh: {%3$s, knownHosts: '%4$s'}
              access: [{namespaces: [%1$s], user: %2$s, secretName: %1$s}]
              stateDir: $HOME/%1$s
              %5$s
            """
                .formatted(
                    name,
                    user,
                    route,
                    Sandbox.login("head", "-n1", "/etc/ssh/ssh_known_hosts").ok(),
                    more))
        .ok();
  }
}
