package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.Test;

/** Slurm requeues a job, or one element, that has ended. RevivalTest has the rules. */
@SlurmSensitive
class KilledScriptIT {
  /** The batch script is the ancestor that slurmstepd started. */
  private static final String KILLED_ONCE =
      """
      restart: {when: [NodeFailure], limit: 1}
      command: ['true']
      setup: |
        if [ "${SLURM_ARRAY_TASK_ID:-1}" = 1 ] && mkdir killed; then
          script=$$
          while read -r _ _ _ parent _ </proc/$script/stat && [ "$(cat /proc/$parent/comm)" != slurmstepd ]; do script=$parent; done
          kill -9 "$script"
          sleep 600
        fi
      """;

  @Test
  void aBatchScriptThatIsKilledGetsAnotherAttemptUnderItsIdAndItsDependentRuns() {
    Job job = Job.run("killed", KILLED_ONCE);
    Job after = Job.run("after", "{command: ['true'], dependsOn: [{name: " + job.name() + "}]}");
    Job array = Job.run("killed-element", KILLED_ONCE + "array: {indices: 0-1}");
    String id = job.reaches(status -> status.jobId() != null).jobId();

    SlurmJobStatus status = job.succeeds();
    assertThat(status.jobId()).isEqualTo(id);
    assertThat(status.attempts())
        .extracting(SlurmJobStatus.Attempt::reason)
        .containsExactly("NodeFailure", "Succeeded");
    assertThat(array.succeeds().restarts()).isOne();
    after.succeeds();
  }
}
