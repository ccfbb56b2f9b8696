package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The current operator takes over jobs that the release has left in each state. */
class UpgradeIT {
  private static final List<String> ONCE = List.of("job.0");
  private static final List<String> RESTARTED = List.of("job.0", "job.1");
  private static final String ENDED = "ended kept";

  private static Upgrade upgrade;
  private static LeftJob staged, neverArrived, arrived, queued, suspended, restarting, array;
  private static LeftJob running, script, failedUnseen, toSuspend, toCancel, toDelete;
  private static LeftJob finished, restoredRunning, restoredFinished;

  @BeforeAll
  static void leaveJobsAndHandOver() throws IOException {
    upgrade = new Upgrade();
    array = upgrade.submitted("array");
    suspended = upgrade.submitted("suspended");
    restarting = upgrade.submitted("restarting");
    failedUnseen = upgrade.submitted("running");
    running = upgrade.submitted("running");
    toSuspend = upgrade.submitted("running");
    toCancel = upgrade.submitted("running");
    toDelete = upgrade.submitted("running");
    script = upgrade.submitted("script");
    restoredRunning = upgrade.restored("running");
    queued = upgrade.submitted("queued");
    arrived = upgrade.submitted("unconfirmed", "--begin=now+3600");
    neverArrived = upgrade.stored("unconfirmed");
    staged = upgrade.stored("staged");
    finished = upgrade.stored("finished");
    restoredFinished = upgrade.restored("finished");

    List.of(suspended, restarting, running, toSuspend, toCancel, toDelete, script, restoredRunning)
        .forEach(left -> left.hasBegun("job.0"));
    failedUnseen.mayExitWith(3);
    // As the release suspends a job.
    Job.shell(
        ": >%s/.slipway/suspend && scancel --signal=TERM %s"
            .formatted(suspended.directory(), suspended.id()));
    array.hasBegun("2.0");
    suspended.isHeld();
    restarting.isHeld();
    Job.until(
        "the failure",
        () -> Job.shell("squeue -h -t all -o %T -j " + failedUnseen.id()),
        "FAILED"::equals);

    upgrade.handOver();
    // The other jobs show their state whether or not the operator has looked at them.
    restoredRunning.job().reaches(Phase.Running);
  }

  @AfterAll
  static void cleanUp() {
    upgrade.close();
  }

  private static SlurmJobStatus succeedsAsTheSameJob(LeftJob left, List<String> runs)
      throws IOException {
    SlurmJobStatus status = left.job().succeeds();
    assertThat(status.jobId()).isEqualTo(left.id());
    assertThat(left.idsInSlurm()).containsExactly(left.id());
    left.endedAfter(runs, ENDED);
    return status;
  }

  private static void isSubmittedOnce(LeftJob left) throws IOException {
    String id = left.job().succeeds().jobId();
    assertThat(left.idsInSlurm()).containsExactly(id);
    left.endedAfter(ONCE, ENDED);
  }

  private static void staysSucceeded(LeftJob left) throws IOException {
    assertThat(left.job().succeeds().jobId()).isEqualTo(left.id());
    left.endedAfter(ONCE, ENDED);
    assertThat(left.idsInSlurm()).isEmpty();
  }

  @Test
  void aStagedJobIsSubmittedOnce() throws IOException {
    isSubmittedOnce(staged);
  }

  @Test
  void anUnconfirmedJobThatSlurmNeverGotIsSubmittedOnce() throws IOException {
    neverArrived.mayExitWith(0);
    isSubmittedOnce(neverArrived);
  }

  @Test
  void anUnconfirmedJobThatSlurmHasIsFoundInTheQueue() throws IOException {
    assertThat(arrived.job().waitsFor("BeginTime").jobId()).isEqualTo(arrived.id());
    arrived.mayExitWith(0);
    arrived.mayStartNow();
    succeedsAsTheSameJob(arrived, ONCE);
  }

  @Test
  void aQueuedJobRunsWhenItsTurnComes() throws IOException {
    queued.mayStartNow();
    succeedsAsTheSameJob(queued, ONCE);
  }

  @Test
  void aSuspendedJobStaysHeldUntilItIsResumed() throws IOException {
    suspended.job().reaches(Phase.Suspended);
    assertThat(suspended.job().inSlurm()).contains("Priority=0");
    suspended.job().suspend(false);
    assertThat(succeedsAsTheSameJob(suspended, RESTARTED).restarts()).isEqualTo(1);
  }

  @Test
  void aRunningJobCanBeReadAndEnteredAndRunsToItsEnd() throws IOException {
    String name = running.job().name();
    assertThat(running.plugin("logs", name)).contains("began").doesNotContain(ENDED);
    assertThat(running.plugin("exec", name, "--", "printenv", "WORD")).isEqualTo("kept");
    assertThat(ReleasedClasses.unknownIn(running.job())).isEmpty();
    running.mayExitWith(0);
    succeedsAsTheSameJob(running, ONCE);
  }

  @Test
  void aRunningScriptRunsToItsEnd() throws IOException {
    script.mayExitWith(0);
    succeedsAsTheSameJob(script, ONCE);
  }

  @Test
  void aJobThatFailedDuringTheUpgradeShowsItsExitCodeAndLastLines() throws IOException {
    SlurmJobStatus status = failedUnseen.job().fails("Error");
    assertThat(status.exitCode()).isEqualTo(3);
    assertThat(status.failure().logTail()).contains(ENDED);
    assertThat(failedUnseen.idsInSlurm()).containsExactly(failedUnseen.id());
    failedUnseen.endedAfter(ONCE, ENDED);
  }

  @Test
  void aRunningJobCanBeSuspendedAndResumed() throws IOException {
    toSuspend.job().suspend(true);
    toSuspend.job().reaches(Phase.Suspended);
    toSuspend.isHeld();
    toSuspend.mayExitWith(0);
    toSuspend.job().suspend(false);
    succeedsAsTheSameJob(toSuspend, RESTARTED);
  }

  @Test
  void aRunningJobCanBeCancelled() throws IOException {
    toCancel.plugin("cancel", toCancel.job().name());
    toCancel.job().fails("Cancelled");
    toCancel.endedAfter(ONCE, "began");
  }

  @Test
  void deletingARunningJobCancelsIt() {
    toDelete.isDeleted();
    Job.until(
        "cancelled",
        () -> Job.shell("squeue -h -t all -o %T -j " + toDelete.id()),
        "CANCELLED"::equals);
    assertThat(toDelete.runs()).isEqualTo(ONCE);
  }

  @Test
  void aJobBetweenRestartsMakesItsNextAttempt() throws IOException {
    Job.shell("scontrol release " + restarting.id());
    assertThat(succeedsAsTheSameJob(restarting, RESTARTED).restarts()).isEqualTo(1);
  }

  @Test
  void halfAnArrayRunsItsOtherHalf() throws IOException {
    array.mayExitWith(0);
    SlurmJobStatus status = succeedsAsTheSameJob(array, List.of("0.0", "1.0", "2.0", "3.0"));
    assertThat(status.array().succeeded()).isEqualTo("0-3");
  }

  @Test
  void aFinishedJobStaysAsItEnded() throws IOException {
    staysSucceeded(finished);
  }

  @Test
  void aRunningJobThatIsRestoredWithoutStatusIsFollowedAgain() throws IOException {
    restoredRunning.mayExitWith(0);
    succeedsAsTheSameJob(restoredRunning, ONCE);
  }

  @Test
  void aFinishedJobThatIsRestoredWithoutStatusDoesNotRunAgain() throws IOException {
    staysSucceeded(restoredFinished);
  }

  @Test
  void theSweepKeepsTheInitThatReleasedBatchScriptsName() {
    String folder = upgrade.releasedInit();
    Job.until(
        "an old init that no job names is removed",
        () -> Job.shell("ls " + folder + "/..").lines().toList(),
        inits -> !inits.contains("unused"));
    assertThat(Job.shell("ls " + folder + "/*/bin")).contains("slipway-init");
  }

  @Test
  void theReleasedClassesCanReadTheCluster() throws IOException {
    assertThat(ReleasedClasses.unknownInCluster(upgrade.clusterName())).isEmpty();
  }
}
