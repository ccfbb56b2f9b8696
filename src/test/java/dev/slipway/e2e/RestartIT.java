package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.Test;

/** Checkpoints and restarts. */
@SlurmSensitive
class RestartIT {
  /** Counts its signals for two seconds after the first, and ends in its second attempt. */
  static final String CHECKPOINTING =
      """
      nodes: 2
      image: %s
      command:
        - sh
        - -c
        - |
          if [ -e saved.$RANK ]; then echo "resumed"; exit; fi
          trap 'echo "got USR2"; touch saved.$RANK' USR2
          trap 'echo "got TERM"' TERM
          echo ready
          until [ -e saved.$RANK ]; do sleep 0.1; done
          sleep 2
      """;

  @Test
  void aCleanExitAfterTheWarningContinuesAndEachTaskIsSignalledOnce() {
    Job job =
        Job.run(
            "warned",
            CHECKPOINTING.formatted(Sandbox.image())
                + """
        timeLimit: 10
        checkpoint: {signal: USR2, beforeSeconds: 120}
        restart: {when: [TimeLimit]}
        """);
    job.prints("ready", 2);

    Job.shell("scontrol update TimeLimit=2 JobId=" + job.status().jobId());

    SlurmJobStatus status = job.succeeds();
    assertThat(status.restarts()).isEqualTo(1);
    assertThat(status.outputPath()).endsWith("/attempt-1/rank-0.log");
    assertThat(job.logs().lines().filter(line -> !line.startsWith("slipway-init")))
        .containsExactly("ready", "got USR2", "ready", "got USR2", "resumed", "resumed");
  }

  @Test
  void theTimeLimitItselfRequeuesWhereThereIsNoCheckpointSignal() {
    Job job =
        Job.run(
            "limit",
            """
        timeLimit: 5
        restart: {when: [TimeLimit]}
        command: [sh, -c, 'test -e once && exit; touch once; echo ready; sleep 600']
        """);
    job.prints("ready", 1);

    Job.shell("scontrol update EndTime=now+1 JobId=" + job.status().jobId());

    assertThat(job.succeeds().restarts()).isEqualTo(1);
  }

  @Test
  void errorsAreRetriedUpToTheLimitAndEachAttemptElectsAfresh() {
    Job job =
        Job.run(
            "retry",
            "{restart: {when: [Error], limit: 1}, command: [sh, -c, 'echo port $MASTER_PORT; exit 7']}");

    SlurmJobStatus status = job.fails("Error");

    assertThat(status.restarts()).isEqualTo(1);
    assertThat(status.exitCode()).isEqualTo(7);
    assertThat(status.message()).contains("restart.limit");
    assertThat(job.logs().lines().filter(line -> line.startsWith("port")))
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @Test
  void aRequeueByHandIsAllowedWithoutARestartPolicy() {
    Job job =
        Job.run(
            "by-hand",
            "command: [sh, -c, 'test -e once && exit; touch once; echo ready; sleep 600']");
    job.prints("ready", 1);

    Job.shell("scontrol requeue " + job.status().jobId());

    job.reaches(Phase.Queued);
    assertThat(job.succeeds().restarts()).isEqualTo(1);
    assertThat(job.events("Requeued")).isNotEmpty();
  }

  @Test
  void deleteSendsTheCheckpointSignalAndWaitsLongerThanSlurmWould() {
    Job job =
        Job.run(
            "graceful",
            """
        checkpoint: {signal: USR1}
        terminationGraceSeconds: 60
        command: [sh, -c, 'trap "sleep 12; echo saved; exit" USR1; echo ready; while :; do sleep 0.1; done']
        """);
    job.prints("ready", 1);
    String directory = job.status().directory();

    job.delete();

    assertThat(Job.logs(directory)).containsOnlyOnce("saved");
  }
}
