package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.slipway.remote.Reason;
import dev.slipway.run.JobRecord;
import dev.slipway.run.Turn;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job in a kept allocation as Slurm would list it, so that it has the life cycle of any other.
 */
final class Turns {
  private Turns() {}

  /** The listing is that of the allocation's own job, and is returned as it is for any other. */
  static @Nullable Listing asListed(JobRecord record, @Nullable Listing listing) {
    JobRecord.Kept kept = record.kept();
    if (kept == null) {
      return listing;
    }
    String jobId = jobId(record);
    Instant takenAt = listing == null ? Instant.EPOCH : listing.takenAt();
    if (jobId == null) {
      return listing == null ? null : new Listing(List.of(), takenAt, false);
    }
    QueueEntry allocation =
        listing == null
            ? null
            : listing.entries().stream().min(Comparator.comparing(QueueEntry::ended)).orElse(null);
    Turn turn = kept.turn();
    String state = turn.state().name();
    int restarts = turn.restarts();
    boolean runs = turn.state() == Turn.State.RUNNING;
    if (listing != null && (allocation == null || allocation.ended())) {
      if (turn.state() == Turn.State.PENDING || (runs && allocation == null)) {
        return new Listing(List.of(), takenAt, false);
      }
      state = runs ? requireNonNull(allocation).state() : state;
    } else if (runs && allocation != null && allocation.restarts() > turn.keeperRestarts()) {
      state = Turn.State.PENDING.name();
      restarts++;
    }
    String reason =
        record.suspended()
            ? "JobHeldUser"
            : allocation != null && allocation.waiting()
                ? allocation.reason()
                : Reason.WaitingForAllocation.name();
    QueueEntry row =
        new QueueEntry(
            jobId, null, state, reason, turn.exitCode(), restarts, null, null, "", "", "", "");
    return new Listing(List.of(row), takenAt, false);
  }

  /** Null unless it is known to have its ticket. */
  private static @Nullable String jobId(JobRecord record) {
    JobRecord.Claim claim = record.claim();
    return record.winner() == null
            && claim != null
            && claim.answer() instanceof SbatchAnswer.Accepted accepted
        ? accepted.jobId()
        : record.winner();
  }
}
