package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.JobDirectory;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch script whose job a crashed controller has forgotten, or whose id it has given away. */
class ForgottenJobIT {
  private static final String SCRIPT = "script: {inline: \"#!/bin/sh\\nexit 7\"}";

  @Test
  void aScriptKeepsItsResult() {
    StrayRun run = StrayRun.of(SCRIPT);

    assertThat(run.startAs(StrayRun.FORGOTTEN)).isEqualTo(7);

    assertThat(run.shell("cat attempts/job.0/ended"))
        .contains("cause=Error\nexitCode=7\nfinal=final");
  }

  @Test
  void aJobWhoseStartIsForgottenBeforeItsTasksBeginRunsWhenItIsStartedAgain() {
    Job job = Job.run("early", "{command: [echo, ran], sbatchArgs: [--begin=now+3600]}");
    SlurmJobStatus queued = job.reaches(Phase.Queued);

    assertThat(new StrayRun(JobDirectory.at(queued.directory())).startAs(queued.jobId()))
        .isEqualTo(125);
    Job.shell("scontrol update StartTime=now JobId=" + queued.jobId());

    assertThat(job.succeeds().restarts()).isZero();
    assertThat(job.logs().lines()).containsOnlyOnce("ran");
  }

  @Test
  void aJobThatIsForgottenBeforeItsTasksBeginGivesTheStartClaimBackFourTimes() {
    StrayRun run = StrayRun.of("command: [touch, ran]");

    assertThat(run.startAs(StrayRun.FORGOTTEN)).isEqualTo(125);

    assertThat(run.shell("cat returned.1")).isEqualTo(StrayRun.FORGOTTEN);
    assertThat(run.shell("find . -name start -o -path './attempts/*'")).isEmpty();
    assertThat(run.shell("ls " + run.directory().spool())).isNotEmpty();

    run.shell("touch submit.{2..5}");
    assertThat(run.startAs(StrayRun.FORGOTTEN)).isOne();

    assertThat(run.shell("echo start returned.*; cat start attempts/job.0/{ended,tail}"))
        .startsWith("start returned.1\n" + StrayRun.FORGOTTEN)
        .contains("cause=Error\nexitCode=1\nfinal=final", "Invalid job id");
    assertThat(run.shell("ls " + run.directory().path())).isEqualTo("logs");
  }

  /** A second start waits in the init for the first to end, which leaves time to signal it. */
  @Test
  void aSecondStartEndsAsTheFirstDidWhateverSignalsReachTheInitMeanwhile() {
    StrayRun run = StrayRun.of("command: [touch, ran]");
    run.shell("mkdir -p attempts/job.0");
    CompletableFuture<Integer> exitCode =
        CompletableFuture.supplyAsync(() -> run.startAs(StrayRun.FORGOTTEN));
    String find = "^/.*/slipway-init job " + run.directory().stateDir();
    Callable<String> init = () -> Sandbox.login("pgrep", "-of", find).stdout().strip();
    String pid = Job.until("the init", init, found -> !found.isEmpty());
    String jvm =
        Job.until(
            "its JVM",
            () -> Sandbox.login("pgrep", "-P", pid).stdout().strip(),
            found -> !found.isEmpty());
    Job.shell(
        "for signal in INT HUP USR1 USR2 TERM; do kill -s $signal %s %s; done".formatted(pid, jvm));
    assertThat(Sandbox.login("pgrep", "-P", pid).ok()).isEqualTo(jvm);
    run.shell("printf '%s\\n' cause=Error exitCode=9 final=final time=1 >attempts/job.0/ended");

    assertThat(exitCode.join()).isEqualTo(9);
  }

  @ParameterizedTest
  @ValueSource(strings = {SCRIPT, "command: ['true']"})
  void aSuspendedRunDoesNotHoldTheJobThatNowHasItsId(String spec) {
    StrayRun run = StrayRun.of(spec);
    Job stranger = Job.run("stranger", "command: [sleep, '600']");
    String id = stranger.reaches(Phase.Running).jobId();
    run.shell("touch suspend");

    try {
      assertThat(run.startAs(id)).isEqualTo(125);

      assertThat(stranger.inSlurm()).contains("JobState=RUNNING", "Restarts=0");
    } finally {
      stranger.delete();
    }
  }
}
