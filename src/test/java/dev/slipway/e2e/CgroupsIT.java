package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Slurm with proctrack/cgroup and task/cgroup. */
@InGuests
class CgroupsIT {
  @Test
  void aTaskOverItsMemoryIsOutOfMemory() {
    Job job =
        Job.run(
            "greedy", "{memoryPerNode: 128Mi, command: [sh, -c, 'head -c 400M /dev/zero | tail']}");

    job.fails("OutOfMemory");
  }

  @Test
  void aJobOf128MebibytesRunsAndRecordsItsEnd() {
    Job job =
        Job.run("small", "{nodes: 2, memoryPerNode: 128Mi, command: [sh, -c, 'echo rank $RANK']}");

    job.succeeds();

    assertThat(job.logs()).contains("rank 0\n", "rank 1\n");
    assertThat(Job.shell("cat " + job.records() + "/attempts/job.0/ended")).contains("final=");
  }

  @Test
  void theCheckpointSignalReachesATrainerUnderAShell() {
    Job job =
        Job.run(
            "trainer",
            """
            checkpoint: {}
            env: [{name: TRAINER, value: 'trap "echo saved; exit 0" USR2; echo ready; while :; do sleep 1; done'}]
            command: [sh, -c, 'sh -c "$TRAINER"; true']
            """);
    job.prints("ready", 1);

    job.suspend(true);

    job.reaches(Phase.Suspended);
    assertThat(job.logs()).containsOnlyOnce("saved");
    job.delete();
  }

  @Test
  void aRestartInPlaceLeavesNothingOfTheLastAttempt() {
    Job job =
        Job.run(
            "in-place",
            """
            nodes: 2
            terminationGraceSeconds: 1
            restart: {when: [Error], inPlace: true}
            command:
              - sh
              - -c
              - |
                case $SLIPWAY_ATTEMPT.$RANK in
                  0.0) env -i setsid sh -c 'touch left; exec sleep 271828' & sleep 600;;
                  0.1) until ls | grep -q left; do sleep 1; done; exit 3;;
                  *) echo "$(pgrep -cfx 'sleep 271828') left";;
                esac
            """);

    assertThat(HealingIT.reasons(job.succeeds())).containsExactly("Error", "Succeeded");
    assertThat(job.logs().lines().filter(line -> line.endsWith(" left")))
        .containsExactly("0 left", "0 left");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Apptainer", "Podman"})
  void aContainerStaysInTheJobsCgroup(String runtime) {
    try (Cluster cluster = Cluster.with("cgroup", "runtime: " + runtime)) {
      String spec = "{image: %s, command: [sh, -c, 'echo process $$$$; sleep 600']}";
      Job job = cluster.run("container", spec.formatted(Sandbox.image()));
      String process = job.prints("process ", 1).replaceFirst("(?s).*process (\\d+).*", "$1");
      SlurmJobStatus status = job.status();

      assertThat(
              Sandbox.onNode(status.nodeList(), "root", "cat", "/proc/" + process + "/cgroup").ok())
          .contains("/job_" + status.jobId() + "/step_0/");
    }
  }

  /** A GPU that the cgroup allows has no driver here, and one that it hides is not permitted. */
  @Test
  void aNodeCheckSeesAllTheGpusOfItsNodesTasks() {
    Job job =
        Job.run(
            "gpus",
            """
            nodes: 1
            tasksPerNode: 2
            gpusPerTask: 1
            nodeCheck: {command: [sh, -c, 'cat /dev/gpu0 /dev/gpu1 2>&1 | grep -c "No such device" | grep -x 2']}
            command: [sh, -c, 'echo up; sleep 600']
            """);
    job.prints("up", 2);

    assertThat(Job.shell("cat " + job.status().directory() + "/logs/slurm.log"))
        .contains("nodeCheck on " + job.status().nodeList() + ": 2");
    assertThat(Plugin.slurm("top", job.name()).ok()).hasLineCount(3);
    job.delete();
  }
}
