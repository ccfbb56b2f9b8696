package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Cancels and suspends: politely first, and with Slurm's own force once the grace period is over.
 */
final class Stopper {
  /** Time for the batch script to wind up after the tasks are killed. */
  private static final Duration WIND_UP = Duration.ofSeconds(10);

  private static final Duration RECHECK = Duration.ofSeconds(2);

  private Stopper() {}

  /** The next step towards a halt, or null once nothing of the job runs or can start. */
  static @Nullable Transition next(
      RemoteOperation.Halt halt, ObservedJob observed, Observation seen, Instant now) {
    RemoteOperation.Done done = seen.done();
    Listing listing = observed.listing();
    boolean mayStart =
        listing != null
            && listing.any(
                row -> row.waiting() && (halt == RemoteOperation.Halt.CANCEL || !row.held()));
    if (done == null
        || !(done.operation() instanceof RemoteOperation.Stop last)
        || last.halt() != halt) {
      boolean alreadyHeld =
          halt == RemoteOperation.Halt.SUSPEND
              && observed.stored().phase() == Phase.Suspended
              && observed.record().suspended();
      return alreadyHeld && !mayStart
          ? null
          : Transition.request(new RemoteOperation.Stop(halt, observed.spec().script() == null));
    }
    if (mayStart) {
      return Transition.request(last);
    }
    if (quiet(observed)) {
      return null;
    }
    boolean overdue =
        now.isAfter(done.at().plusSeconds(observed.spec().graceSeconds()).plus(WIND_UP));
    return overdue && listing != null && listing.any(QueueEntry::running)
        ? Transition.request(new RemoteOperation.Stop(halt, false))
        : new Transition(null, null, RECHECK);
  }

  /** What a job shows until it has stopped. */
  static PhaseAndReason waiting(SlurmJob job, @Nullable BlockingCondition blocker, Reason reason) {
    String done = reason == Reason.Suspending ? "held" : "cancelled";
    String message =
        blocker == null
            ? "The job is being " + done + "."
            : "The job will be " + done + " as soon as it can be. " + blocker.message();
    if (blocker != null && job.isMarkedForDeletion()) {
      message +=
          " To let go of it now, and leave it running, remove the finalizer "
              + SlurmJob.FINALIZER
              + ".";
    }
    return PhaseAndReason.of(
        requireNonNullElse(job.status().phase(), Phase.Pending), reason, message);
  }

  private static boolean quiet(ObservedJob observed) {
    Listing listing = observed.listing();
    boolean noneRuns = listing != null && !listing.any(row -> !row.ended() && !row.waiting());
    if (observed.purged() || observed.record().flaw() != null) {
      return noneRuns;
    }
    if (observed.record().winner() == null) {
      return !(observed.answer() instanceof SbatchAnswer.Unknown)
          || observed.searchSettled()
          || observed.jobId() != null;
    }
    JobRecord.Attempt attempt = observed.attempt();
    return noneRuns || (attempt != null && !attempt.holdsAllocation());
  }
}
