package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch script whose job a crashed controller has forgotten, or whose id it has given away. */
class ForgottenJobIT {
  private static final String SCRIPT = "script: {inline: \"#!/bin/sh\\nexit 7\"}";

  /** A copy of a queued job's own files, under a key that the operator does not follow. */
  private static String strayCopy(String spec) {
    Job job = Job.run("stray", "sbatchArgs: [--begin=now+3600]\n" + spec);
    String directory = job.reaches(Phase.Queued).directory();
    Job.shell("cp -r %1$s %1$s0; sed -i 's/^key=.*/&0/' %1$s0/.slipway/batch".formatted(directory));
    job.delete();
    return directory + "0/.slipway";
  }

  private static int exitCodeAs(String jobId, String own) {
    return Sandbox.login("env", "SLURM_JOB_ID=" + jobId, "bash", own + "/batch").exitCode();
  }

  @Test
  void aScriptKeepsItsResult() {
    String own = strayCopy(SCRIPT);

    assertThat(exitCodeAs("999999", own)).isEqualTo(7);

    assertThat(Job.shell("cat " + own + "/attempts/job.0/ended"))
        .contains("cause=Error\nexitCode=7\nfinal=final");
  }

  @Test
  void aJobWhoseStartIsForgottenBeforeItsTasksBeginRunsWhenItIsStartedAgain() {
    Job job = Job.run("early", "{command: [echo, ran], sbatchArgs: [--begin=now+3600]}");
    SlurmJobStatus queued = job.reaches(Phase.Queued);
    String start = "cd %s; SLURM_JOB_ID=%s bash .slipway/batch 2>>logs/slurm.log; echo $?";

    assertThat(Job.shell(start.formatted(queued.directory(), queued.jobId()))).isEqualTo("125");
    Job.shell("scontrol update StartTime=now JobId=" + queued.jobId());

    assertThat(job.succeeds().restarts()).isZero();
    assertThat(job.logs().lines()).containsOnlyOnce("ran");
  }

  @ParameterizedTest
  @ValueSource(strings = {SCRIPT, "command: ['true']"})
  void aSuspendedRunDoesNotHoldTheJobThatNowHasItsId(String spec) {
    String own = strayCopy(spec);
    Job stranger = Job.run("stranger", "command: [sleep, '600']");
    String id = stranger.reaches(Phase.Running).jobId();
    Job.shell("touch " + own + "/suspend");

    try {
      assertThat(exitCodeAs(id, own)).isEqualTo(125);

      assertThat(stranger.inSlurm()).contains("JobState=RUNNING", "Restarts=0");
    } finally {
      stranger.delete();
    }
  }
}
