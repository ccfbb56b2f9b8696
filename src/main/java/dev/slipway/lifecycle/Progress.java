package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.launch.JobRecord;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.QueueReason;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a job stands while Slurm has it. */
final class Progress {
  private static final Set<String> FROZEN = Set.of("SUSPENDED", "STOPPED");

  private Progress() {}

  /** Null if nothing newer than the stored status is known. */
  static @Nullable Verdict of(Evidence evidence) {
    QueueEntry row = evidence.row();
    JobRecord.Attempt attempt = evidence.attempt();
    Phase stored = evidence.stored().phase();
    boolean unlisted = evidence.listing() == null;
    if (row != null && FROZEN.contains(row.state())) {
      return new Verdict(
          Phase.Suspended,
          "SuspendedBySlurm",
          "Slurm has paused the job on its nodes (Slurm: " + row.state() + ").");
    }
    if (evidence.isArray() ? arrayRunning(evidence) : running(evidence)) {
      return unlisted && "SuspendedBySlurm".equals(evidence.stored().reason())
          ? null
          : whileRunning(evidence);
    }
    if (evidence.record().suspended() && evidence.spec().suspended()) {
      return unlisted && evidence.isArray() && stored == Phase.Running
          ? null
          : new Verdict(
              Phase.Suspended,
              "Suspended",
              "The job is held, with no nodes, until spec.suspend is false.");
    }
    boolean betweenAttempts =
        attempt != null && (row == null || row.restarts() <= attempt.number());
    if (row != null && row.waiting() && !betweenAttempts) {
      QueueReason reason = QueueReason.of(row.reason());
      return new Verdict(
          Phase.Queued,
          reason.word(),
          "The job is queued: " + reason.meaning() + " (Slurm: " + row.reason() + ").");
    }
    if (unlisted && (stored == Phase.Queued || (stored == Phase.Running && attempt == null))) {
      return null;
    }
    if (attempt == null) {
      return row == null
          ? new Verdict(
              Phase.Queued, "Submitted", "Slurm has accepted the job as " + evidence.jobId() + ".")
          : null;
    }
    String cause = requireNonNullElse(attempt.cause(), "NodeFailure");
    boolean ending =
        cause.equals("Cancelled")
            || cause.equals("Signalled")
            || Objects.equals(attempt.ended().number("exitCode"), 137);
    return ending && attempt.number() == evidence.restarts()
        ? new Verdict(
            Phase.Running,
            "Completing",
            "The job's tasks have been stopped, and Slurm is being asked why.")
        : new Verdict(
            Phase.Queued,
            "Requeued",
            "The job goes back to the queue, after attempt "
                + attempt.number()
                + " ended as "
                + cause
                + ".");
  }

  private static boolean running(Evidence evidence) {
    QueueEntry row = evidence.row();
    JobRecord.Attempt attempt = evidence.attempt();
    if (evidence.attemptRunning()) {
      return true;
    }
    boolean awaitsRecord = attempt == null || evidence.restarts() > attempt.number();
    if (evidence.listing() == null) {
      return awaitsRecord
          && evidence.stored().phase() == Phase.Running
          && !evidence.record().suspended();
    }
    return awaitsRecord && row != null && row.running();
  }

  private static boolean arrayRunning(Evidence evidence) {
    if (!ArrayTally.of(evidence).running().isEmpty()) {
      return true;
    }
    QueueEntry row = evidence.row();
    boolean held = evidence.record().suspended() || (row != null && row.held());
    return evidence.record().winner() != null
        && !held
        && (row != null || evidence.stored().phase() != Phase.Suspended);
  }

  private static Verdict whileRunning(Evidence evidence) {
    if (evidence.spec().suspended()) {
      return new Verdict(
          Phase.Running, "Suspending", "The job has been told to stop, and will then be held.");
    }
    return new Verdict(
        Phase.Running,
        "Running",
        evidence.isArray()
            ? "Of the array's elements, " + ArrayTally.of(evidence).summary() + "."
            : "The job is running.");
  }
}
