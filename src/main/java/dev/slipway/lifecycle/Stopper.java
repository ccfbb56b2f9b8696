package dev.slipway.lifecycle;

import dev.slipway.api.Phase;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.Order;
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
  static @Nullable Step next(Order.Halt halt, Evidence evidence, Observation seen, Instant now) {
    Order.Done done = seen.done();
    Listing listing = evidence.listing();
    boolean mayStart =
        listing != null
            && listing.any(row -> row.waiting() && (halt == Order.Halt.CANCEL || !row.held()));
    if (done == null || !(done.order() instanceof Order.Stop last) || last.halt() != halt) {
      boolean alreadyHeld =
          halt == Order.Halt.SUSPEND
              && evidence.stored().phase() == Phase.Suspended
              && evidence.record().suspended();
      return alreadyHeld && !mayStart
          ? null
          : Step.tell(new Order.Stop(halt, evidence.spec().script() == null));
    }
    if (mayStart) {
      return Step.tell(last);
    }
    if (quiet(evidence)) {
      return null;
    }
    boolean overdue =
        now.isAfter(done.at().plusSeconds(evidence.spec().graceSeconds()).plus(WIND_UP));
    return overdue && listing != null && listing.any(QueueEntry::running)
        ? Step.tell(new Order.Stop(halt, false))
        : new Step(null, null, RECHECK);
  }

  private static boolean quiet(Evidence evidence) {
    Listing listing = evidence.listing();
    boolean noneRuns = listing != null && !listing.any(row -> !row.ended() && !row.waiting());
    if (evidence.purged()) {
      return noneRuns;
    }
    if (evidence.record().winner() == null) {
      return !(evidence.answer() instanceof SbatchAnswer.Unknown)
          || evidence.searchSettled()
          || evidence.jobId() != null;
    }
    JobRecord.Attempt attempt = evidence.attempt();
    return noneRuns || (attempt != null && attempt.over());
  }
}
