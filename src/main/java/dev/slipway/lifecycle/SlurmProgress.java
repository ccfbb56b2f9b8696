package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.attempt.Cause;
import dev.slipway.remote.Reason;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.QueueReason;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a job stands while Slurm has it. */
final class SlurmProgress {
  private static final Set<String> FROZEN = Set.of("SUSPENDED", "STOPPED");

  private SlurmProgress() {}

  /** Null if nothing newer than the stored status is known. */
  static @Nullable PhaseAndReason of(ObservedJob observed) {
    QueueEntry row = observed.row();
    JobRecord.Attempt attempt = observed.attempt();
    Phase stored = observed.stored().phase();
    boolean unlisted = observed.listing() == null;
    if (row != null && FROZEN.contains(row.state())) {
      return PhaseAndReason.of(
          Phase.Suspended,
          Reason.SuspendedBySlurm,
          "Slurm has paused the job on its nodes (Slurm: " + row.state() + ").");
    }
    if (observed.isArray() ? arrayRunning(observed) : running(observed)) {
      return unlisted && Reason.SuspendedBySlurm.is(observed.stored().reason())
          ? null
          : whileRunning(observed);
    }
    if (observed.record().suspended() && observed.spec().suspended()) {
      return unlisted && observed.isArray() && stored == Phase.Running
          ? null
          : PhaseAndReason.of(
              Phase.Suspended,
              Cause.Suspended,
              "The job is held, with no nodes, until spec.suspend is false.");
    }
    boolean betweenAttempts =
        attempt != null && (row == null || row.restarts() <= attempt.slurmRestarts());
    if (row != null && row.waiting() && Reason.WaitingForAllocation.is(row.reason())) {
      return PhaseAndReason.of(
          Phase.Queued,
          Reason.WaitingForAllocation,
          "The job waits for its turn in the allocation \"" + observed.spec().allocation() + "\".");
    }
    if (row != null && row.waiting() && !betweenAttempts) {
      QueueReason reason = QueueReason.of(row.reason());
      return new PhaseAndReason(
          Phase.Queued,
          reason.word(),
          "The job is queued: " + reason.meaning() + " (Slurm: " + row.reason() + ").",
          null);
    }
    if (unlisted && (stored == Phase.Queued || (stored == Phase.Running && attempt == null))) {
      return null;
    }
    if (attempt == null) {
      return row == null
          ? PhaseAndReason.of(
              Phase.Queued,
              Reason.Submitted,
              "Slurm has accepted the job as " + observed.jobId() + ".")
          : null;
    }
    Cause cause = requireNonNullElse(attempt.cause(), Cause.UNRECORDED);
    boolean ending =
        cause == Cause.Cancelled
            || cause == Cause.Signalled
            || Objects.equals(attempt.ended().number("exitCode"), 137);
    return ending && attempt.number() == observed.restarts()
        ? PhaseAndReason.of(
            Phase.Running,
            Reason.Completing,
            "The job's tasks have been stopped, and Slurm is being asked why.")
        : PhaseAndReason.of(
            Phase.Queued,
            Cause.Requeued,
            "The job goes back to the queue, after attempt "
                + attempt.number()
                + " ended as "
                + cause
                + ".");
  }

  private static boolean running(ObservedJob observed) {
    QueueEntry row = observed.row();
    JobRecord.Attempt attempt = observed.attempt();
    if (observed.attemptRunning()) {
      return true;
    }
    boolean awaitsRecord = attempt == null || observed.restarts() > attempt.number();
    if (observed.listing() == null) {
      return awaitsRecord
          && observed.stored().phase() == Phase.Running
          && !observed.record().suspended();
    }
    return awaitsRecord && row != null && row.running();
  }

  private static boolean arrayRunning(ObservedJob observed) {
    if (ArrayTally.of(observed).running().count() > 0
        || (observed.record().packed() != null
            && observed.rows().stream().anyMatch(QueueEntry::running))) {
      return true;
    }
    QueueEntry row = observed.row();
    boolean held = observed.record().suspended() || (row != null && row.held());
    return observed.record().winner() != null
        && !held
        && (row != null || observed.stored().phase() != Phase.Suspended);
  }

  private static PhaseAndReason whileRunning(ObservedJob observed) {
    if (observed.spec().suspended()) {
      return PhaseAndReason.of(
          Phase.Running,
          Reason.Suspending,
          "The job has been told to stop, and will then be held.");
    }
    return PhaseAndReason.of(
        Phase.Running,
        Reason.Running,
        observed.isArray()
            ? "Of the array's elements, " + ArrayTally.of(observed).summary() + "."
            : "The job is running.");
  }
}
