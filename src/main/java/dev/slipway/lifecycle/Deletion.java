package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The end of a job's object. */
final class Deletion {
  private static final Transition RELEASE = Transition.act(new Action.RemoveFinalizer());
  private static final Transition DISCARD = Transition.request(new RemoteOperation.Discard());

  private static final Duration RECHECK = Duration.ofSeconds(2);

  private Deletion() {}

  /** Slurm has nothing of this job, so a cluster that is out of reach need not be waited for. */
  static Transition discard(Observation seen) {
    BlockingCondition blocker = seen.blocker();
    boolean outOfReach = blocker != null && (seen.placement() == null || blocker.unreachable());
    if (outOfReach || seen.did(RemoteOperation.Discard.class)) {
      return RELEASE;
    }
    return seen.placement() == null ? Transition.WAIT : DISCARD;
  }

  static Transition stopFirst(
      SlurmJob job, @Nullable ObservedJob observed, Observation seen, Instant now) {
    if (seen.did(RemoteOperation.Discard.class)) {
      return RELEASE;
    }
    Transition next;
    if (seen.placement() == null) {
      next = Transition.WAIT;
    } else if (seen.record() == null) {
      next = Transition.LOOK;
    } else if (observed == null) {
      next = DISCARD;
    } else {
      next =
          requireNonNullElse(
              Stopper.next(RemoteOperation.Halt.CANCEL, observed, seen, now), DISCARD);
    }
    return next.showing(Stopper.waiting(job, seen.blocker(), Reason.Deleting));
  }

  /** A finished job gives up its finalizer, so that it can be deleted with no operator. */
  static Transition afterTimeToLive(SlurmJob job, Observation seen, Instant now) {
    if (job.hasFinalizer(SlurmJob.FINALIZER)) {
      return RELEASE;
    }
    Integer ttl = job.getSpec().ttlSecondsAfterFinished();
    if (ttl == null || job.status().recordedOutcome() != null) {
      return Transition.WAIT;
    }
    // By our own clock: completionTime is by the cluster's.
    String type = job.status().phase() == Phase.Failed ? "Failed" : "Complete";
    Instant shown =
        job.status().conditions().stream()
            .filter(condition -> condition.getType().equals(type))
            .findFirst()
            .map(condition -> Instant.parse(condition.getLastTransitionTime()))
            .orElse(now);
    Duration left = Duration.between(now, shown.plusSeconds(ttl));
    if (!left.isNegative() && !left.isZero()) {
      return new Transition(null, null, left);
    }
    return seen.awaited()
        ? new Transition(null, null, RECHECK)
        : Transition.act(new Action.Expire());
  }
}
