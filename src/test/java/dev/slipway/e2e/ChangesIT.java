package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Changes to a job that Slurm already has. */
@SlurmSensitive
class ChangesIT {
  private static final String LATER = "command: ['true']\nsbatchArgs: [--begin=now+3600]\n";

  private static Condition updated(Job job, String reason) {
    Function<SlurmJobStatus, Optional<Condition>> find =
        status ->
            status.conditions().stream()
                .filter(one -> one.getType().equals("Updated") && one.getReason().equals(reason))
                .findFirst();
    return find.apply(job.reaches(status -> find.apply(status).isPresent())).orElseThrow();
  }

  private static void change(Job job, String yaml) {
    Sandbox.kubectl(
            "patch",
            "sj",
            "-n",
            job.namespace(),
            job.name(),
            "--type=merge",
            "-p",
            "spec: {" + yaml + "}")
        .ok();
  }

  @Test
  void aQueuedArrayIsMovedShortenedAndThrottledAndKeepsItsId() {
    Job job = Job.run("moved", LATER + "timeLimit: 2h\narray: {indices: 0-9, maxRunning: 4}");
    SlurmJobStatus queued = job.waitsFor("BeginTime");
    assertThat(List.of(queued.partition(), queued.timeLimit())).containsExactly("main", "02:00:00");

    change(job, "timeLimit: 30m, partition: short, array: {maxRunning: 2}");

    updated(job, "Applied");
    assertThat(
            job.reaches(
                    status ->
                        status.partition().equals("short") && status.timeLimit().equals("00:30:00"))
                .jobId())
        .isEqualTo(queued.jobId());
    assertThat(job.inSlurm())
        .contains("Partition=short", "TimeLimit=00:30:00", "ArrayTaskThrottle=2");
    assertThat(
            Sandbox.kubectl("get", "sj", "-o", "wide", "--field-selector=status.phase=Queued").ok())
        .containsPattern("PARTITION +RESTARTS")
        .containsPattern(job.name() + " .* short +0 ")
        .doesNotContain("Succeeded");

    change(job, "timeLimit: 5h");
    assertThat(updated(job, "Refused").getMessage())
        .contains("spec.timeLimit", "permission denied");
    change(job, "timeLimit: 99999d");
    assertThat(updated(job, "Invalid").getStatus()).isEqualTo("False");
    job.delete();
  }

  @Test
  void aRunningJobIsNotLeftWithoutTimeToSaveAndMovesWhenItIsRestarted() {
    Job job =
        Job.run(
            "running",
            """
              timeLimit: 1h
              checkpoint: {beforeSeconds: 300}
              command: [sh, -c, 'trap "echo saved; exit" USR2; echo "in $SLURM_JOB_PARTITION"; test -e once && exit; touch once; while :; do sleep 0.1; done']
              """);
    job.prints("in main", 1);

    change(job, "timeLimit: 4m");
    assertThat(updated(job, "Refused").getMessage()).contains("not sent", "300 s to save");
    assertThat(job.inSlurm()).contains("TimeLimit=01:00:00");
    change(job, "timeLimit: 20m, partition: 'short'");
    updated(job, "WaitingForRequeue");
    job.reaches(status -> status.timeLimit().equals("00:20:00"));

    assertThat(Plugin.slurm("restart", job.name()).ok()).contains("is restarting");
    assertThat(job.succeeds().restarts()).isOne();
    assertThat(job.logs()).containsSubsequence("in main", "saved", "in short");
    assertThat(Plugin.slurm("status", job.name()).ok())
        .containsPattern("(?s)\n0 +Suspended .*\n1 +Succeeded +0 ");
    assertThat(Plugin.mistake("restart", job.name())).contains("is not running");
  }

  @Test
  void aJobWaitsForItsClusterToBeNamedUnlessOneIsTheDefault() {
    try (Cluster first = Cluster.with("first", "{}");
        Cluster second =
            Cluster.with(
                "second",
                "{access: [{namespaces: [NAMESPACE, %s], user: usera, secretName: usera-login}], drop: [qos]}"
                    .formatted(first.name()))) {
      second.shows("Connected");
      Job named = first.run("named", LATER);
      assertThat(named.waitsFor("NoAccess").message()).contains("several clusters");
      change(named, "cluster: " + first.name());
      assertThat(named.reaches(Phase.Queued).cluster()).isEqualTo(first.name());

      Sandbox.kubectl(
              "patch",
              "slurmcluster",
              second.name(),
              "--type=json",
              "-p",
              "[{op: add, path: /spec/access/0/default, value: true}]")
          .ok();
      Job unnamed = first.run("unnamed", LATER);
      assertThat(unnamed.reaches(Phase.Queued).cluster()).isEqualTo(second.name());
      assertThatThrownBy(() -> change(unnamed, "cluster: " + first.name()))
          .hasMessageContaining("the job is staged");
      change(unnamed, "qos: gold");
      assertThat(updated(unnamed, "Outranked").getMessage()).contains("spec.qos has no effect");
      unnamed.delete();
    }
  }
}
