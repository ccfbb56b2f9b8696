package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's whole life, as a function of what is stored and what has been seen. */
public final class Lifecycle {
  private final SlurmJob job;
  private final Observation seen;
  private final @Nullable ObservedJob observed;
  private final Instant now;

  private Lifecycle(SlurmJob job, Observation seen, Instant now) {
    this.job = job;
    this.seen = seen;
    this.observed = ObservedJob.of(job, seen);
    this.now = now;
  }

  public static Decision decide(SlurmJob job, Observation seen, Instant now) {
    return decide(job, seen, Hold.NONE, now);
  }

  public static Decision decide(SlurmJob stored, Observation seen, Hold hold, Instant now) {
    SlurmJob job = hold.on(stored);
    Lifecycle life = new Lifecycle(job, seen, now);
    JobState state = JobState.of(job, seen, life.observed);
    return switch (state) {
      case MANAGED_ELSEWHERE -> new Decision(job.status(), null, List.of(), null);
      case ALREADY_RAN -> EarlierRun.show(job, seen, now);
      default -> StatusBuilder.of(job, hold.explain(life.next(state)), life.observed, seen, now);
    };
  }

  private Transition next(JobState state) {
    return switch (state) {
      case MANAGED_ELSEWHERE, RELEASED, RESTORING, ALREADY_RAN, PURGED -> Transition.WAIT;
      case DISCARDING -> Deletion.discard(seen);
      case DELETING -> Deletion.stopFirst(job, observed, seen, now);
      case FINISHED -> Deletion.afterTimeToLive(job, seen, now);
      case OUT_OF_REACH, NEWER_FORMAT -> Transition.show(outOfReach());
      case UNREAD -> Transition.LOOK;
      case UNSTAGED -> stage();
      case RENEWING -> Transition.act(new Action.AddFinalizer(Commitment.anew(job)));
      case UNGUARDED ->
          Transition.act(
              new Action.AddFinalizer(Commitment.staged(job, requireNonNull(seen.placement()))));
      case DAMAGED -> stopAndConclude(Outcome.damaged(staged().record()));
      case ENDED -> conclude(requireNonNull(Outcome.of(staged(), seen.dependencies())));
      case CANCELLING -> stopAndConclude(PhaseAndReason.CANCELLED);
      case REVIVING ->
          Transition.request(new RemoteOperation.Revive(Revival.due(staged()))).showing(progress());
      case UNSUBMITTED -> submit();
      case UPDATING -> update();
      case SUSPENDING, RESTARTING -> suspend();
      case RESUMING -> Transition.request(new RemoteOperation.Resume()).showing(progress());
      case IN_SLURM -> Transition.show(progress());
    };
  }

  /**
   * A job that Slurm has keeps its phase, and the trouble shows as a condition. One that only a
   * person can end is its reason too.
   */
  private @Nullable PhaseAndReason outOfReach() {
    BlockingCondition blocker = seen.blocker();
    if (blocker == null) {
      return null;
    }
    boolean cancelled = job.annotation(SlurmJob.CANCEL) != null;
    if (job.status().jobId() == null) {
      return PhaseAndReason.pending(blocker);
    }
    if (cancelled) {
      return Stopper.waiting(job, blocker, Reason.Cancelling);
    }
    return blocker.reason() == Reason.NoAccess || blocker.reason() == Reason.LoginRequired
        ? PhaseAndReason.of(
            requireNonNullElse(job.status().phase(), Phase.Queued),
            blocker.reason(),
            "Slurm may still run the job, but it is not followed. " + blocker.message())
        : null;
  }

  private Transition stage() {
    if (seen.fault() != null) {
      return Transition.show(PhaseAndReason.failed(Reason.Invalid, seen.fault()));
    }
    if (job.annotation(SlurmJob.CANCEL) != null) {
      return Transition.show(PhaseAndReason.CANCELLED);
    }
    PhaseAndReason held = Submitter.heldBack(job.getSpec(), seen);
    if (held != null) {
      return Transition.show(held);
    }
    PhaseAndReason blocked = seen.blocker() == null ? null : PhaseAndReason.pending(seen.blocker());
    if (seen.placement() == null) {
      return Transition.show(
          blocked == null && job.status().phase() == null ? PhaseAndReason.CONNECTING : blocked);
    }
    return Transition.act(new Action.Stage()).showing(blocked);
  }

  private Transition submit() {
    Transition next = Submitter.next(staged(), seen);
    PhaseAndReason shown = next.shown();
    return shown != null && shown.phase().isFinal() ? conclude(shown) : next;
  }

  private Transition update() {
    return Transition.request(requireNonNull(new Updater(staged(), seen).next()))
        .showing(staged().jobId() == null ? null : progress());
  }

  private Transition suspend() {
    Transition stopping = Stopper.next(RemoteOperation.Halt.SUSPEND, staged(), seen, now);
    PhaseAndReason shown = progress();
    boolean holdFailed = seen.blocker() != null && seen.blocker().reason() == Reason.CommandFailed;
    if (holdFailed && stopping != null && job.status().phase() != Phase.Suspended) {
      shown = Stopper.waiting(job, seen.blocker(), Reason.Suspending);
    }
    return requireNonNullElse(stopping, Transition.WAIT).showing(shown);
  }

  private Transition stopAndConclude(PhaseAndReason outcome) {
    Transition stopping = Stopper.next(RemoteOperation.Halt.CANCEL, staged(), seen, now);
    return stopping == null || seen.did(RemoteOperation.Finish.class)
        ? conclude(outcome)
        : stopping.showing(Stopper.waiting(job, seen.blocker(), Reason.Cancelling));
  }

  /** A final phase is shown only once the cluster is tidy, so a finished job needs no watching. */
  private Transition conclude(PhaseAndReason outcome) {
    boolean leftInQueue = staged().mayBeLeftInQueue();
    return (leftInQueue || staged().untidy()) && !seen.did(RemoteOperation.Finish.class)
        ? Transition.request(new RemoteOperation.Finish(outcome.recorded(), leftInQueue))
        : Transition.show(outcome);
  }

  private @Nullable PhaseAndReason progress() {
    return SlurmProgress.of(staged());
  }

  private ObservedJob staged() {
    return requireNonNull(observed);
  }
}
