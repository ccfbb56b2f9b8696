package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A key whose forced command is the site's copy of the gate, on the real sshd. */
class ForcedGateIT {
  private final Account account = Account.with("forced", "");
  private final String gate = "/run/site/" + account.name() + "-gate";
  private Cluster cluster;
  private String in;

  @AfterEach
  void removeCluster() {
    cluster.close();
  }

  @Test
  void jobsLogsFilesAndSnapshotsWorkAndNothingElseRuns(@TempDir Path folder) throws IOException {
    force("", "--deny=forward,check_out");
    Files.writeString(folder.resolve("input"), "from the folder\n");
    String name =
        slurm(
                "run",
                in,
                "--detach",
                "--source=" + folder,
                "--",
                "sh",
                "-c",
                "cp input output; echo up; exec sleep 600")
            .ok();
    Plugin.awaitLog(cluster.name(), name, "up");

    slurm("cp", in, name + ":output", folder + "/back").ok();
    slurm("cp", in, folder + "/back", name + ":again").ok();
    assertThat(slurm("exec", in, name, "--", "cat", "again").ok()).isEqualTo("from the folder");
    assertThat(slurm("doctor", in).ok()).contains("forced by the site, at " + gate + "\n");

    assertThat(mistake("cp", in, folder + "/back", ":upload")).contains("--allow-home-uploads");
    assertThat(mistake("port-forward", in, name, ":80")).contains("switched off the verb forward");
    assertThat(
            cluster
                .run("git", "source: {git: {url: /nowhere, revision: main}}\ncommand: [id]")
                .reaches(Phase.Failed)
                .message())
        .contains("switched off the verb check_out");
    try (Plugin.Running terminal =
        Plugin.Running.onTerminal("kubectl slurm exec " + in + " " + name + " -- true")) {
      terminal.expect("no terminal: add --tty=false");
    }
    Sandbox.Result direct =
        Sandbox.loginAs("root", "ssh", "-i", account.key(), account.name() + "@login", "touch ran");
    assertThat(direct.stderr()).contains("runs nothing else");
    assertThat(account.shell("ls")).doesNotContain("ran");
  }

  @Test
  void aServiceWorksAlsoWhereTheLoginNodeCannotConnectToANode(@TempDir Path folder)
      throws IOException {
    force("/dev.tcp/s/\\$2/9/", "");
    String body = "0123456789".repeat(100_000);
    Files.writeString(folder.resolve("body"), body);
    try (Served served = new Served(cluster.name(), "forced").apply("public: true", "")) {
      assertThat(served.get("/", "--data-binary", "@" + folder + "/body").equals(body + " 200"))
          .isTrue();
      assertThat(account.shell("pgrep -fu $USER '^srun.*unbuffered'")).isNotEmpty();
    }
  }

  @Test
  void aGateWithoutAVerbThatJobsNeedSaysWhatToUpdateAndWorksOnceItIs() {
    force("/jobs . resume/d", "");
    Job job = cluster.run("older", "command: [id]");

    assertThat(job.waitsFor("GateUnfit").message())
        .contains("has no verb resume", "kubectl slurm gate");

    Account.asRoot("kubectl slurm gate | sed '/session . measure/d' >" + gate);
    job.succeeds();
    assertThat(slurm("doctor", in).ok()).contains("it is not this release's");
    assertThat(cluster.shows("OtherRelease").conditions())
        .anyMatch(condition -> condition.getType().equals("GateOutdated"));
  }

  private void force(String edit, String options) {
    Account.asRoot(
        """
        kubectl slurm gate | sed '%s' >%s && chmod 755 %2$s &&
          sed -i 's|^|restrict,command="%2$s %s" |' ~%s/.ssh/authorized_keys
        """
            .formatted(edit, gate, options, account.name()));
    cluster = account.cluster("");
    in = "--namespace=" + cluster.name();
  }
}
