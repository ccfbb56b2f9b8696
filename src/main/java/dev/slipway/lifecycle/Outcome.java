package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.Cause;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.remote.Reason;
import dev.slipway.run.Fields;
import dev.slipway.run.JobRecord;
import dev.slipway.run.Tally;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether a job has ended for good, and how. */
final class Outcome {
  private Outcome() {}

  /** The outcome, or null while the job may still run. */
  static @Nullable PhaseAndReason of(ObservedJob observed, Dependencies dependencies) {
    JobRecord record = observed.record();
    PhaseAndReason recorded = ofRecords(observed);
    if (recorded != null) {
      return recorded;
    }
    if (!Revival.due(observed).isEmpty()) {
      return null;
    }
    if (Submitter.returnedByItsJob(observed)) {
      return null;
    }
    if (observed.jobId() == null) {
      return observed.purged() && observed.listing() != null
          ? lost(observed)
          : neverAccepted(observed);
    }
    QueueEntry row = observed.row();
    boolean blocked = row != null && row.reason().startsWith("Dependency");
    if (record.winner() == null
        && dependencies instanceof Dependencies.Unmeetable unmeetable
        && (blocked || observed.goneFromSlurm())) {
      return PhaseAndReason.failed(unmeetable.reason(), unmeetable.why());
    }
    if (record.winner() == null && row != null && row.reason().equals("DependencyNeverSatisfied")) {
      return PhaseAndReason.failed(
          Reason.DependencyFailed,
          "A job that this one depends on ended the wrong way (Slurm: DependencyNeverSatisfied).");
    }
    if (observed.isArray() && record.winner() != null) {
      return ofArray(observed);
    }
    return observed.goneFromSlurm() ? afterSlurm(observed) : unwantedRequeue(observed);
  }

  /** The outcome by the records alone, or null if they hold none. */
  static @Nullable PhaseAndReason onRecord(ObservedJob observed) {
    JobRecord record = observed.record();
    if (record.flaw() != null && record.verdict() == null) {
      return null;
    }
    PhaseAndReason recorded = ofRecords(observed);
    return recorded == null && record.everyElementHasEnded() ? ofArray(observed) : recorded;
  }

  private static @Nullable PhaseAndReason ofRecords(ObservedJob observed) {
    Fields verdict = observed.record().verdict();
    JobRecord.Attempt attempt = observed.attempt();
    if (verdict != null) {
      return PhaseAndReason.in(verdict);
    }
    return attempt != null && attempt.conclusive()
        ? because(requireNonNull(attempt.cause()), observed, "")
        : null;
  }

  static PhaseAndReason damaged(JobRecord record) {
    return PhaseAndReason.failed(
        Reason.RecordDamaged,
        "The job's record \""
            + ((JobRecord.Flaw.Damaged) requireNonNull(record.flaw())).record()
            + "\" is not as Slipway wrote it, so the job was stopped. A workload must leave"
            + " Slipway's records alone.");
  }

  private static @Nullable PhaseAndReason neverAccepted(ObservedJob observed) {
    JobRecord.Claim claim = observed.record().claim();
    if (claim == null
        || !(observed.answer() instanceof SbatchAnswer.Refused refused)
        || (claim.contested() && observed.listing() == null)) {
      return null;
    }
    return Submitter.outranByDependency(observed, refused)
        ? null
        : PhaseAndReason.failed(Reason.Rejected, "The cluster refused the job: " + refused.why());
  }

  private static @Nullable PhaseAndReason ofArray(ObservedJob observed) {
    Tally counted = ArrayTally.of(observed);
    if (!counted.done() && !ArrayTally.inSlurm(observed).done()) {
      return null;
    }
    Tally tally = counted.closed();
    String summary = "Of the array's elements, " + tally.summary() + ".";
    if (tally.failed().count() == 0 && tally.done()) {
      return PhaseAndReason.succeeded(summary);
    }
    JobRecord.Packed packed = observed.record().packed();
    if (packed != null && counted.done()) {
      Cause cause = Cause.named(packed.fields().text("cause"));
      // One that was cancelled before any worker had it has left no end of its own.
      return PhaseAndReason.failed(
          requireNonNullElse(cause, Cause.Cancelled), summary, packed.fields().number("exitCode"));
    }
    boolean failureOnRecord =
        observed.record().results().values().stream().anyMatch(code -> code != 0);
    JobRecord.Attempt first = failureOnRecord ? observed.record().attempt() : null;
    QueueEntry row = observed.row();
    Cause cause =
        first != null ? first.cause() : row != null ? SlurmStates.causeOf(row.state()) : null;
    String why = first == null ? null : first.ended().text("message");
    if (packed != null) {
      summary +=
          " Its allocations ended before " + (tally.ended() - counted.ended()) + " of them had.";
    }
    summary += why == null ? "" : " The first failed: " + why + ".";
    return cause == null || cause == Cause.Succeeded
        ? PhaseAndReason.failed(Reason.Lost, summary)
        : PhaseAndReason.failed(
            cause, summary, first == null ? null : first.ended().number("exitCode"));
  }

  /** Slurm is done with a job whose own record leaves the outcome open. */
  private static @Nullable PhaseAndReason afterSlurm(ObservedJob observed) {
    QueueEntry row = observed.row();
    if (row != null) {
      return because(
          requireNonNull(SlurmStates.causeOf(row.state())),
          observed,
          " (Slurm: " + row.state() + ")");
    }
    JobRecord.Attempt attempt = observed.attempt();
    Cause cause = attempt == null ? null : attempt.cause();
    if (cause != null
        && SlurmStates.stateOf(cause) != null
        && !observed.restartPolicy().covers(cause)) {
      return because(cause, observed, "");
    }
    // A start claim that was overwritten names the wrong id, while the job runs on under its own.
    boolean runsOn = requireNonNull(observed.listing()).any(QueueEntry::running);
    return runsOn || Submitter.droppedBySlurm(observed) ? null : lost(observed);
  }

  /**
   * Slurm requeues for causes of its own. The job would refuse to run, but only once it had nodes.
   * A script without {@code restart} keeps Slurm's own rule.
   */
  private static @Nullable PhaseAndReason unwantedRequeue(ObservedJob observed) {
    JobRecord.Attempt attempt = observed.attempt();
    QueueEntry row = observed.row();
    if ((observed.spec().script() != null && observed.spec().restart() == null)
        || attempt == null
        || row == null
        || !row.waiting()
        || row.restarts() <= attempt.slurmRestarts()) {
      return null;
    }
    Cause cause = requireNonNullElse(attempt.cause(), Cause.UNRECORDED);
    return observed.restartPolicy().forbids(cause) ? because(cause, observed, "") : null;
  }

  private static PhaseAndReason lost(ObservedJob observed) {
    if (observed.record().kept() != null) {
      return PhaseAndReason.failed(
          Reason.AllocationEnded,
          "The allocation \"" + observed.spec().allocation() + "\" has ended before this job.");
    }
    return PhaseAndReason.failed(
        Reason.Lost,
        observed.purged()
            ? "The job's directory is gone, and Slurm has no such job."
            : "Slurm no longer knows job "
                + observed.jobId()
                + ", and the job left no record of how it ended.");
  }

  private static PhaseAndReason because(Cause cause, ObservedJob observed, String quote) {
    JobRecord.Attempt attempt = observed.attempt();
    QueueEntry row = observed.row();
    Fields ended = attempt == null ? new Fields(Map.of()) : attempt.ended();
    Integer exitCode = ended.number("exitCode");
    if (exitCode == null && row != null && row.ended() && row.exitCode() != 0) {
      exitCode = row.exitCode();
    }
    if (cause == Cause.Succeeded) {
      return observed.recordedSuccess()
          ? PhaseAndReason.succeeded("The job succeeded" + quote + ".")
          : PhaseAndReason.failed(
              Cause.Error,
              "The batch script ended with 0, but there is no record that the workload ran to its end: it may never have started"
                  + quote
                  + ".",
              null);
    }
    RestartPolicy restart = observed.restartPolicy();
    String why = "";
    if (restart.rulesOut(cause, exitCode)) {
      why = ", and restart.neverOnExitCodes has that code";
    } else if (restart.covers(cause)
        && observed.recordedItsOwnEnd()
        && observed.restarts() >= restart.limit()) {
      why = ", and restart.limit is used up";
    } else if (!Revival.wanted(observed).isEmpty()) {
      why = ", and Slurm would not requeue it";
    }
    return PhaseAndReason.failed(
        cause, CauseText.of(cause, ended, exitCode) + why + quote + ".", exitCode);
  }
}
