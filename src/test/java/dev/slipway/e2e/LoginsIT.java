package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.e2e.Plugin.Running;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins as a platform engineer sets them up, each on a SlurmCluster and namespace of its own. */
class LoginsIT {
  private Cluster cluster;
  private String name;
  private String in;

  @AfterEach
  void removeCluster() {
    cluster.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"usertcsh", "userzsh", "userfish"})
  void shellsWithBannersWorkBehindJumpHosts(String user) throws IOException {
    createCluster(user, "hosts: ['login:1', localhost], jumpHosts: ['login:2222']", "");
    giveKeyOf(user);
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
  void aProfilesIdleLimitEndsNoQuietExec() {
    cluster = Account.with("hardened", "declare -rx TMOUT=2").cluster("");
    Job job = cluster.run("quiet", "command: [sh, -c, 'echo up; exec sleep 600']");
    Plugin.awaitLog(job.namespace(), job.name(), "up");
    String quiet = "sleep 6 | kubectl slurm exec -n %s %s -- sh -c 'cat; echo lasted'";

    assertThat(Sandbox.run("sh", "-c", quiet.formatted(job.namespace(), job.name())).ok())
        .isEqualTo("lasted");
  }

  @Test
  void refusedKeysAreTriedOnceAndAgainByDoctorAndRotatedOnesAtOnce() {
    // No other test has this account refused.
    long before = refusals();
    createCluster(
        "userzsh", "hosts: [login, 'login:2222']", "allowExec: false\nallowPortForward: false");
    giveKeyOf("usertcsh");
    String job = Plugin.create(name, "rotated", "command: [sh, -c, 'echo is up; exec sleep 600']");
    new Job(name, job).waitsFor("LoginRefused");
    assertThat(refusals()).isEqualTo(before + 1);
    assertThat(slurm("doctor", in).stdout())
        .contains("FAILED login", "refused the key SHA256:", "fix: put a key");
    assertThat(refusals()).isEqualTo(before + 2);
    giveKeyOf("userzsh");
    Plugin.awaitLog(name, job, "is up");
    assertThat(mistake("exec", in, job, "--", "true")).contains("switched off exec");
    assertThat(mistake("port-forward", in, job, ":80")).contains("switched off port-forward");
  }

  @Test
  void anEditedSecretOrLimitCutsNoSessionAndTakingTheAccountAwayDoes() throws IOException {
    createCluster("usertcsh", "hosts: [login]", "");
    giveKeyOf("usertcsh");
    String job = Plugin.create(name, "edited", "command: [sh, -c, 'echo is up; exec sleep 600']");
    Plugin.awaitLog(name, job, "is up");

    try (Running session = Running.slurm("exec", in, job, "--", "cat")) {
      session.type("before\n");
      session.expect("before");
      Sandbox.kubectl("annotate", "secret", "-n", "slipway-system", name, "rotated=yes").ok();
      patchCluster("[{op: replace, path: /spec/limits/pollSeconds, value: 1}]");
      new Job(name, Plugin.create(name, "later", "command: ['true']")).succeeds();
      session.type("after\n");
      session.expect("after");

      patchCluster(
          "[{op: replace, path: /spec/access/0/user, value: nobody}, {op: replace, path: /spec/access/0/secretName, value: none}]");
      assertThat(session.exitCode()).isNotZero();
    } finally {
      patchCluster(
          "[{op: replace, path: /spec/access/0/user, value: usertcsh}, {op: replace, path: /spec/access/0/secretName, value: "
              + name
              + "}]");
    }
  }

  private void patchCluster(String patch) {
    Sandbox.kubectl("patch", "slurmcluster", name, "--type=json", "-p", patch).ok();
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
    cluster =
        Cluster.with(
            "login",
            """
            ssh: {%s, knownHosts: KNOWN_HOSTS}
            access: [{namespaces: [NAMESPACE], user: %s, secretName: NAMESPACE}]
            stateDir: $HOME/NAMESPACE
            %s
            """
                .formatted(route, user, more));
    name = cluster.name();
    in = "--namespace=" + name;
  }
}
