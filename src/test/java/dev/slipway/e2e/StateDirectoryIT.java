package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs whose state directory is emptied, full or oddly named. */
class StateDirectoryIT {
  @ParameterizedTest
  @ValueSource(strings = {"rm -rf ./* ./.[!.]*", "rm -rf \"$PWD\""})
  void cleaningTheJobsDirectoryLosesOnlyTheLogsThatWereRemoved(String clean, @TempDir Path local) {
    String array = "array: {indices: 0-1, maxRunning: 1}\n";
    Job elements = Job.run("elements", array + "command: [sh, -c, '" + clean + "']");
    Job script = Job.run("script", array + "script:\n  inline: |\n    #!/bin/sh\n    " + clean);
    Job restarted =
        Job.run(
            "restarted",
            """
            restart: {when: [Error], limit: 1}
            setup: echo set up
            command: [sh, -c, '[ "$SLURM_RESTART_COUNT" = 1 ] || { %s; exit 3; }; echo again | tee result']
            """
                .formatted(clean));

    assertThat(elements.succeeds().array().succeeded()).isEqualTo("0-1");
    assertThat(script.succeeds().array().succeeded()).isEqualTo("0-1");
    SlurmJobStatus status = restarted.succeeds();
    assertThat(status.restarts()).isOne();
    assertThat(Job.shell("ls " + elements.status().directory() + "/logs")).contains("slurm-1.log");
    assertThat(Job.shell("cat " + status.directory() + "/logs/slurm.log")).contains("set up");
    assertThat(Plugin.slurm("logs", "-n", "default", restarted.name()).ok()).contains("again");
    Path copy = local.resolve("result");
    Plugin.slurm("cp", "-n", "default", restarted.name() + ":result", copy.toString()).ok();
    assertThat(copy).hasContent("again");
  }

  @Test
  void theInitHasFreshTimesAndStillMapsItsClassDataArchive() {
    new Cluster("sandbox").shows("Connected");
    String init =
        Job.until(
            "the init",
            () -> Job.shell("ls -dt ~/.slipway/init/???????????????? | head -n 1"),
            path -> !path.isEmpty());

    assertThat(Job.shell("find " + init + " -mtime +1")).isEmpty();
    assertThat(
            Job.shell(
                "SLIPWAY_INIT_JVM_OPTION=-Xshare:on " + init + "/$HOSTTYPE/bin/slipway-init plan"))
        .isNotEmpty();
  }

  @Test
  void aPercentSignInTheStateDirectoryIsNoPattern() {
    try (Cluster cluster = Cluster.with("percent", "stateDir: $HOME/100%jobs")) {
      Job array =
          cluster.run("array", "{array: {indices: '4'}, setup: echo set up, command: ['true']}");
      Job plain = cluster.run("plain", "script: {inline: \"#!/bin/sh\\necho ran\"}");
      Job named =
          cluster.run("named", "script: {inline: \"#!/bin/sh\\n#SBATCH -o %j.txt\\necho ran\"}");

      assertThat(Job.shell("cat " + array.succeeds().directory() + "/logs/slurm-4.log"))
          .isEqualTo("set up");
      SlurmJobStatus status = plain.succeeds();
      assertThat(status.outputPath())
          .contains("/100%jobs/")
          .isEqualTo(status.directory() + "/slurm-" + status.jobId() + ".out");
      status = named.succeeds();
      assertThat(Job.shell("cat " + status.directory() + "/" + status.jobId() + ".txt"))
          .isEqualTo("ran");
    }
  }

  @Test
  void aDiskThatFillsUnderRunningJobsIsNamedAndNoNodeIsBlamed() {
    String disk = Job.shell("mktemp -d -p /run/small-disk");
    String go = "/home/usera/" + Job.unique("go");
    String wait = "echo ready; until [ -e " + go + " ]; do sleep 0.2; done; ";
    try (Cluster cluster = Cluster.with("full", "stateDir: " + disk)) {
      Job ranks =
          cluster.run(
              "ranks",
              "{tasks: 2, command: [sh, -c, '" + wait + "[ $RANK = 1 ] && exit 1; sleep 600']}");
      Job retrying =
          cluster.run(
              "retrying", "{restart: {when: [Error]}, command: [sh, -c, '" + wait + "exit 1']}");
      Job element =
          cluster.run(
              "element", "{array: {indices: '2'}, command: [sh, -c, '" + wait + "exit 1']}");
      Job script = cluster.run("script", "script: {inline: \"#!/bin/sh\\n" + wait + "exit 1\"}");
      Job suspended = cluster.run("suspended", "command: [sh, -c, '" + wait + "']");
      ranks.prints("ready", 2);
      Stream.of(retrying, element, suspended).forEach(job -> job.prints("ready", 1));
      script.reaches(status -> status.outputPath() != null);
      fill(disk);

      suspended.suspend(true);
      String id = suspended.reaches(Phase.Suspended).jobId();
      Job.until("held", () -> Job.shell("squeue -h -o %T,%Q -j " + id), "PENDING,0"::equals);
      Job.shell("touch " + go);

      for (Job job : List.of(ranks, retrying, script)) {
        SlurmJobStatus status = job.fails("Error");
        assertThat(status.exitCode()).isOne();
        assertThat(status.message()).contains("state directory " + disk + " is full");
      }
      assertThat(ranks.status().failure().rank()).isOne();
      assertThat(element.fails("Error").exitCode()).isOne();
      Job.shell("rm " + disk + "/ballast");
      suspended.suspend(false);
      assertThat(suspended.succeeds().restarts()).isOne();
    } finally {
      Job.shell("rm -rf " + disk);
    }
  }

  private static void fill(String disk) {
    assertThat(Sandbox.login("sh", "-c", "cat /dev/zero >" + disk + "/ballast").stderr())
        .contains("No space left");
  }
}
