package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.slurm.QueueEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's whole life, as a function of what is stored and what has been seen. */
public final class Lifecycle {
  private static final PhaseAndReason CANCELLED =
      PhaseAndReason.failed("Cancelled", "The job was cancelled.");
  private static final Transition LOOK = Transition.request(new RemoteOperation.Look());

  private Lifecycle() {}

  public static Decision decide(SlurmJob job, Observation seen, Instant now) {
    if (job.getSpec().managedElsewhere()) {
      return new Decision(job.status(), null, List.of(), null);
    }
    ObservedJob observed = observed(job, seen);
    Transition transition;
    if (job.isMarkedForDeletion()) {
      transition = deleted(job, observed, seen, now);
    } else if (job.status().finished()) {
      transition = finished(job, now);
    } else if (observed != null) {
      transition = staged(job, observed, seen, now);
    } else if (job.status().directory() != null) {
      transition = seen.placement() == null ? Transition.WAIT : LOOK;
    } else {
      transition = unstaged(job, seen);
    }
    return StatusBuilder.of(job, transition, observed, seen, now);
  }

  /**
   * What is known of the job on the cluster, or null if it has not been staged or not been read.
   */
  private static @Nullable ObservedJob observed(SlurmJob job, Observation seen) {
    JobRecord record = seen.record();
    if (record == null) {
      return null;
    }
    boolean listed = seen.listing() != null && !seen.listing().entries().isEmpty();
    boolean staged =
        job.status().directory() != null || (!record.deleted() && (record.present() || listed));
    return staged ? new ObservedJob(job.getSpec(), job.status(), record, seen.listing()) : null;
  }

  private static Transition unstaged(SlurmJob job, Observation seen) {
    JobRecord record = seen.record();
    boolean inherited = RunId.inherited(job);
    if (inherited
        && seen.placement() != null
        && (record == null || !(record.deleted() || seen.listing() != null))) {
      // Restored from a backup: the run may exist, with or without its directory.
      return record == null ? LOOK : Transition.WAIT;
    }
    if (!inherited || seen.placement() != null) {
      if (seen.fault() != null) {
        return Transition.show(PhaseAndReason.failed("Invalid", seen.fault()));
      }
      Transition held =
          job.annotation(SlurmJob.CANCEL) != null
              ? Transition.show(CANCELLED)
              : Submitter.heldBack(job.getSpec(), seen.dependencies());
      if (held != null) {
        return held;
      }
    }
    PhaseAndReason blocked = seen.blocker() == null ? null : PhaseAndReason.pending(seen.blocker());
    if (seen.placement() == null) {
      return Transition.show(blocked);
    }
    if (RunId.of(job) == null || (inherited && record != null && record.deleted())) {
      return Transition.act(new Action.AddFinalizer(RunId.fresh(job)));
    }
    if (!job.hasFinalizer(SlurmJob.FINALIZER)) {
      return Transition.act(new Action.AddFinalizer(requireNonNull(RunId.of(job))));
    }
    return Transition.act(new Action.Stage()).showing(blocked);
  }

  private static Transition staged(
      SlurmJob job, ObservedJob observed, Observation seen, Instant now) {
    if (!job.hasFinalizer(SlurmJob.FINALIZER)) {
      return Transition.act(
          new Action.AddFinalizer(requireNonNullElse(RunId.of(job), RunId.fresh(job))));
    }
    PhaseAndReason outcome = Outcome.of(observed, seen.dependencies());
    if (outcome != null) {
      return conclude(outcome, observed, seen);
    }
    if (job.annotation(SlurmJob.CANCEL) != null
        || JobRecord.NOBODY.equals(observed.record().start())) {
      Transition stopping = Stopper.next(RemoteOperation.Halt.CANCEL, observed, seen, now);
      return stopping == null || seen.did(RemoteOperation.Finish.class)
          ? conclude(CANCELLED, observed, seen)
          : stopping.showing(stopping(job, seen, "Cancelling"));
    }
    if (Submitter.needed(observed)) {
      Transition transition = Submitter.next(observed, seen);
      PhaseAndReason verdict = transition.verdict();
      return verdict != null && verdict.phase().isFinal()
          ? conclude(verdict, observed, seen)
          : transition;
    }
    if (observed.jobId() == null) {
      return Transition.WAIT;
    }
    Transition transition = Transition.WAIT;
    if (job.getSpec().suspended()) {
      transition =
          requireNonNullElse(
              Stopper.next(RemoteOperation.Halt.SUSPEND, observed, seen, now), Transition.WAIT);
    } else if (observed.record().suspended()
        && !observed.attemptRunning()
        && observed.rows().stream().noneMatch(QueueEntry::running)) {
      transition = Transition.request(new RemoteOperation.Resume());
    }
    return transition.showing(SlurmProgress.of(observed));
  }

  /** A final phase is shown only once the cluster is tidy, so a finished job needs no watching. */
  private static Transition conclude(
      PhaseAndReason outcome, ObservedJob observed, Observation seen) {
    JobRecord record = observed.record();
    JobRecord.Claim claim = record.claim();
    JobRecord.Attempt attempt = observed.attempt();
    boolean ownWord = attempt != null && attempt.conclusive();
    boolean leftInQueue =
        (claim != null && claim.contested())
            || (!ownWord
                && (observed.listing() == null
                    ? record.verdict() != null && observed.jobId() != null
                    : observed.listing().any(QueueEntry::waiting)));
    boolean untidy =
        record.secrets()
            || leftInQueue
            || (record.present() && !ownWord && record.verdict() == null);
    return untidy && !seen.did(RemoteOperation.Finish.class)
        ? Transition.request(new RemoteOperation.Finish(outcome.recorded(), leftInQueue))
        : Transition.show(outcome);
  }

  private static Transition finished(SlurmJob job, Instant now) {
    Integer ttl = job.getSpec().ttlSecondsAfterFinished();
    if (ttl == null) {
      return Transition.WAIT;
    }
    // By our own clock: completionTime is by the cluster's.
    Instant shown =
        job.status().conditions().stream()
            .filter(
                condition ->
                    condition
                        .getType()
                        .equals(job.status().phase() == Phase.Failed ? "Failed" : "Complete"))
            .findFirst()
            .map(condition -> Instant.parse(condition.getLastTransitionTime()))
            .orElse(now);
    Duration left = Duration.between(now, shown.plusSeconds(ttl));
    return left.isNegative() || left.isZero()
        ? Transition.act(new Action.Expire())
        : new Transition(null, null, left);
  }

  private static Transition deleted(
      SlurmJob job, @Nullable ObservedJob observed, Observation seen, Instant now) {
    if (!job.hasFinalizer(SlurmJob.FINALIZER)) {
      return Transition.WAIT;
    }
    Transition release = Transition.act(new Action.RemoveFinalizer());
    Transition discard =
        seen.did(RemoteOperation.Discard.class)
            ? release
            : Transition.request(new RemoteOperation.Discard());
    if (job.status().finished()
        || (job.status().directory() == null && observed == null && !RunId.inherited(job))) {
      // Slurm has nothing of this job, so a cluster that is out of reach need not be waited for.
      boolean outOfReach =
          seen.blocker() != null && (seen.placement() == null || seen.blocker().unreachable());
      return outOfReach || RunId.key(job) == null
          ? release
          : seen.placement() == null ? Transition.WAIT : discard;
    }
    Transition transition;
    if (seen.placement() == null) {
      transition = Transition.WAIT;
    } else if (seen.record() == null) {
      transition = LOOK;
    } else if (observed == null || seen.did(RemoteOperation.Discard.class)) {
      transition = discard;
    } else {
      transition =
          requireNonNullElse(
              Stopper.next(RemoteOperation.Halt.CANCEL, observed, seen, now), discard);
    }
    return transition.equals(release)
        ? transition
        : transition.showing(stopping(job, seen, "Deleting"));
  }

  private static PhaseAndReason stopping(SlurmJob job, Observation seen, String reason) {
    BlockingCondition blocker = seen.blocker();
    String message =
        blocker == null
            ? "The job is being cancelled."
            : "The job will be cancelled as soon as it can be. " + blocker.message();
    if (blocker != null && job.isMarkedForDeletion()) {
      message +=
          " To let go of it now, and leave it running, remove the finalizer "
              + SlurmJob.FINALIZER
              + ".";
    }
    return new PhaseAndReason(
        requireNonNullElse(job.status().phase(), Phase.Pending), reason, message);
  }
}
