package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The current operator takes over jobs that releases have left in each state, in each format. */
class UpgradeIT {
  private static final List<String> ONCE = List.of("job.0");
  private static final List<String> RESTARTED = List.of("job.0", "job.1");
  private static final String ENDED = "ended kept";

  private static final Map<ReleasedFormat, LeftJobs> LEFT = new ConcurrentHashMap<>();

  private static Upgrade upgrade;

  @BeforeAll
  static void leaveJobsAndHandOver() throws IOException {
    upgrade = new Upgrade();
    for (ReleasedFormat format : ReleasedFormat.values()) {
      LEFT.put(format, new LeftJobs(upgrade, format));
    }
    LEFT.values().forEach(LeftJobs::bringIntoTheirStates);
    LEFT.values().forEach(LeftJobs::awaitTheirStates);

    upgrade.handOver();
    // The other jobs show their state whether or not the operator has looked at them.
    LEFT.values().forEach(left -> left.restoredRunning.job().reaches(Phase.Running));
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

  @ParameterizedTest
  @EnumSource
  void aStagedJobIsSubmittedOnce(ReleasedFormat format) throws IOException {
    LeftJob staged = LEFT.get(format).staged;
    isSubmittedOnce(staged);
  }

  @ParameterizedTest
  @EnumSource
  void anUnconfirmedJobThatSlurmNeverGotIsSubmittedOnce(ReleasedFormat format) throws IOException {
    LeftJob neverArrived = LEFT.get(format).neverArrived;
    neverArrived.mayExitWith(0);
    isSubmittedOnce(neverArrived);
  }

  @ParameterizedTest
  @EnumSource
  void anUnconfirmedJobThatSlurmHasIsFoundInTheQueue(ReleasedFormat format) throws IOException {
    LeftJob arrived = LEFT.get(format).arrived;
    assertThat(arrived.job().waitsFor("BeginTime").jobId()).isEqualTo(arrived.id());
    arrived.mayExitWith(0);
    arrived.mayStartNow();
    succeedsAsTheSameJob(arrived, ONCE);
  }

  @ParameterizedTest
  @EnumSource
  void aQueuedJobRunsWhenItsTurnComes(ReleasedFormat format) throws IOException {
    LeftJob queued = LEFT.get(format).queued;
    queued.mayStartNow();
    succeedsAsTheSameJob(queued, ONCE);
  }

  @ParameterizedTest
  @EnumSource
  void aSuspendedJobStaysHeldUntilItIsResumed(ReleasedFormat format) throws IOException {
    LeftJob suspended = LEFT.get(format).suspended;
    suspended.job().reaches(Phase.Suspended);
    assertThat(suspended.job().inSlurm()).contains("Priority=0");
    suspended.job().suspend(false);
    assertThat(succeedsAsTheSameJob(suspended, RESTARTED).restarts()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource
  void aRunningJobCanBeReadAndEnteredAndRunsToItsEnd(ReleasedFormat format) throws IOException {
    LeftJob running = LEFT.get(format).running;
    String name = running.job().name();
    assertThat(running.plugin("logs", name)).contains("began").doesNotContain(ENDED);
    assertThat(running.plugin("exec", name, "--", "printenv", "WORD")).isEqualTo("kept");
    running.mayExitWith(0);
    succeedsAsTheSameJob(running, ONCE);
  }

  @ParameterizedTest
  @EnumSource
  void aRunningScriptRunsToItsEnd(ReleasedFormat format) throws IOException {
    LeftJob script = LEFT.get(format).script;
    script.mayExitWith(0);
    succeedsAsTheSameJob(script, ONCE);
  }

  @ParameterizedTest
  @EnumSource
  void aJobThatFailedDuringTheUpgradeShowsItsExitCodeAndLastLines(ReleasedFormat format)
      throws IOException {
    LeftJob failedUnseen = LEFT.get(format).failedUnseen;
    SlurmJobStatus status = failedUnseen.job().fails("Error");
    assertThat(status.exitCode()).isEqualTo(3);
    assertThat(status.failure().logTail()).contains(ENDED);
    assertThat(failedUnseen.idsInSlurm()).containsExactly(failedUnseen.id());
    failedUnseen.endedAfter(ONCE, ENDED);
  }

  @ParameterizedTest
  @EnumSource
  void aRunningJobCanBeSuspendedAndResumed(ReleasedFormat format) throws IOException {
    LeftJob toSuspend = LEFT.get(format).toSuspend;
    toSuspend.job().suspend(true);
    toSuspend.job().reaches(Phase.Suspended);
    toSuspend.isHeld();
    toSuspend.mayExitWith(0);
    toSuspend.job().suspend(false);
    succeedsAsTheSameJob(toSuspend, RESTARTED);
  }

  @ParameterizedTest
  @EnumSource
  void aRunningJobCanBeCancelled(ReleasedFormat format) throws IOException {
    LeftJob toCancel = LEFT.get(format).toCancel;
    toCancel.plugin("cancel", toCancel.job().name());
    toCancel.job().fails("Cancelled");
    toCancel.endedAfter(ONCE, "began");
  }

  @ParameterizedTest
  @EnumSource
  void deletingARunningJobCancelsIt(ReleasedFormat format) {
    LeftJob toDelete = LEFT.get(format).toDelete;
    toDelete.isDeleted();
    Job.until(
        "cancelled",
        () -> Job.shell("squeue -h -t all -o %T -j " + toDelete.id()),
        "CANCELLED"::equals);
    assertThat(toDelete.runs()).isEqualTo(ONCE);
  }

  @ParameterizedTest
  @EnumSource
  void aJobBetweenRestartsMakesItsNextAttempt(ReleasedFormat format) throws IOException {
    LeftJob restarting = LEFT.get(format).restarting;
    Job.shell("scontrol release " + restarting.id());
    assertThat(succeedsAsTheSameJob(restarting, RESTARTED).restarts()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource
  void halfAnArrayRunsItsOtherHalf(ReleasedFormat format) throws IOException {
    LeftJob array = LEFT.get(format).array;
    array.mayExitWith(0);
    SlurmJobStatus status = succeedsAsTheSameJob(array, List.of("0.0", "1.0", "2.0", "3.0"));
    assertThat(status.array().succeeded()).isEqualTo("0-3");
  }

  @ParameterizedTest
  @EnumSource
  void aFinishedJobStaysAsItEnded(ReleasedFormat format) throws IOException {
    LeftJob finished = LEFT.get(format).finished;
    staysSucceeded(finished);
  }

  @ParameterizedTest
  @EnumSource
  void aRunningJobThatIsRestoredWithoutStatusIsFollowedAgain(ReleasedFormat format)
      throws IOException {
    LeftJob restoredRunning = LEFT.get(format).restoredRunning;
    restoredRunning.mayExitWith(0);
    succeedsAsTheSameJob(restoredRunning, ONCE);
  }

  @ParameterizedTest
  @EnumSource
  void aFinishedJobThatIsRestoredWithoutStatusDoesNotRunAgain(ReleasedFormat format)
      throws IOException {
    LeftJob restoredFinished = LEFT.get(format).restoredFinished;
    staysSucceeded(restoredFinished);
  }

  @ParameterizedTest
  @EnumSource
  void theSweepKeepsTheInitThatReleasedBatchScriptsName(ReleasedFormat format) {
    String folder = upgrade.init(format);
    Job.until(
        "an old init that no job names is removed",
        () -> Job.shell("ls " + folder + "/..").lines().toList(),
        inits -> !inits.contains(Upgrade.UNUSED_INIT));
    assertThat(Job.shell("ls " + folder + "/*/bin")).contains("slipway-init");
  }
}
