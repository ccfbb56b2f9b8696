package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.Obstacle;
import dev.slipway.launch.Order;
import dev.slipway.slurm.QueueEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's whole life, as a function of what is stored and what has been seen. */
public final class Lifecycle {
  private static final Verdict CANCELLED = Verdict.failed("Cancelled", "The job was cancelled.");
  private static final Step LOOK = Step.tell(new Order.Look());

  private Lifecycle() {}

  public static Decision decide(SlurmJob job, Observation seen, Instant now) {
    if (job.getSpec().managedElsewhere()) {
      return new Decision(job.status(), null, List.of(), null);
    }
    Evidence evidence = evidence(job, seen);
    Step step;
    if (job.isMarkedForDeletion()) {
      step = deleted(job, evidence, seen, now);
    } else if (job.status().finished()) {
      step = finished(job, now);
    } else if (evidence != null) {
      step = staged(job, evidence, seen, now);
    } else if (job.status().directory() != null) {
      step = seen.placement() == null ? Step.WAIT : LOOK;
    } else {
      step = unstaged(job, seen);
    }
    return Report.of(job, step, evidence, seen, now);
  }

  /**
   * What is known of the job on the cluster, or null if it has not been staged or not been read.
   */
  private static @Nullable Evidence evidence(SlurmJob job, Observation seen) {
    JobRecord record = seen.record();
    if (record == null) {
      return null;
    }
    boolean listed = seen.listing() != null && !seen.listing().entries().isEmpty();
    boolean staged =
        job.status().directory() != null || (!record.deleted() && (record.present() || listed));
    return staged ? new Evidence(job.getSpec(), job.status(), record, seen.listing()) : null;
  }

  private static Step unstaged(SlurmJob job, Observation seen) {
    JobRecord record = seen.record();
    boolean inherited = RunId.inherited(job);
    if (inherited
        && seen.placement() != null
        && (record == null || !(record.deleted() || seen.listing() != null))) {
      // Restored from a backup: the run may exist, with or without its directory.
      return record == null ? LOOK : Step.WAIT;
    }
    if (!inherited || seen.placement() != null) {
      if (seen.fault() != null) {
        return Step.show(Verdict.failed("Invalid", seen.fault()));
      }
      Step held =
          job.annotation(SlurmJob.CANCEL) != null
              ? Step.show(CANCELLED)
              : Submitter.heldBack(job.getSpec(), seen.dependencies());
      if (held != null) {
        return held;
      }
    }
    Verdict blocked = seen.obstacle() == null ? null : Verdict.pending(seen.obstacle());
    if (seen.placement() == null) {
      return Step.show(blocked);
    }
    if (RunId.of(job) == null || (inherited && record != null && record.deleted())) {
      return Step.act(new Action.Adopt(RunId.fresh(job)));
    }
    if (!job.hasFinalizer(SlurmJob.FINALIZER)) {
      return Step.act(new Action.Adopt(requireNonNull(RunId.of(job))));
    }
    return Step.act(new Action.Stage()).showing(blocked);
  }

  private static Step staged(SlurmJob job, Evidence evidence, Observation seen, Instant now) {
    if (!job.hasFinalizer(SlurmJob.FINALIZER)) {
      return Step.act(new Action.Adopt(requireNonNullElse(RunId.of(job), RunId.fresh(job))));
    }
    Verdict outcome = Outcome.of(evidence, seen.dependencies());
    if (outcome != null) {
      return conclude(outcome, evidence, seen);
    }
    if (job.annotation(SlurmJob.CANCEL) != null
        || JobRecord.NOBODY.equals(evidence.record().start())) {
      Step stopping = Stopper.next(Order.Halt.CANCEL, evidence, seen, now);
      return stopping == null || seen.did(Order.Finish.class)
          ? conclude(CANCELLED, evidence, seen)
          : stopping.showing(stopping(job, seen, "Cancelling"));
    }
    if (Submitter.needed(evidence)) {
      Step step = Submitter.next(evidence, seen);
      Verdict verdict = step.verdict();
      return verdict != null && verdict.phase().isFinal()
          ? conclude(verdict, evidence, seen)
          : step;
    }
    if (evidence.jobId() == null) {
      return Step.WAIT;
    }
    Step step = Step.WAIT;
    if (job.getSpec().suspended()) {
      step = requireNonNullElse(Stopper.next(Order.Halt.SUSPEND, evidence, seen, now), Step.WAIT);
    } else if (evidence.record().suspended()
        && !evidence.attemptRunning()
        && evidence.rows().stream().noneMatch(QueueEntry::running)) {
      step = Step.tell(new Order.Resume());
    }
    return step.showing(Progress.of(evidence));
  }

  /** A final phase is shown only once the cluster is tidy, so a finished job needs no watching. */
  private static Step conclude(Verdict outcome, Evidence evidence, Observation seen) {
    JobRecord record = evidence.record();
    JobRecord.Claim claim = record.claim();
    JobRecord.Attempt attempt = evidence.attempt();
    boolean ownWord = attempt != null && attempt.conclusive();
    boolean leftInQueue =
        (claim != null && claim.contested())
            || (!ownWord
                && (evidence.listing() == null
                    ? record.verdict() != null && evidence.jobId() != null
                    : evidence.listing().any(QueueEntry::waiting)));
    boolean untidy =
        record.secrets()
            || leftInQueue
            || (record.present() && !ownWord && record.verdict() == null);
    return untidy && !seen.did(Order.Finish.class)
        ? Step.tell(new Order.Finish(outcome.recorded(), leftInQueue))
        : Step.show(outcome);
  }

  private static Step finished(SlurmJob job, Instant now) {
    Integer ttl = job.getSpec().ttlSecondsAfterFinished();
    if (ttl == null) {
      return Step.WAIT;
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
        ? Step.act(new Action.Expire())
        : new Step(null, null, left);
  }

  private static Step deleted(
      SlurmJob job, @Nullable Evidence evidence, Observation seen, Instant now) {
    if (!job.hasFinalizer(SlurmJob.FINALIZER)) {
      return Step.WAIT;
    }
    Step release = Step.act(new Action.Release());
    Step discard = seen.did(Order.Discard.class) ? release : Step.tell(new Order.Discard());
    if (job.status().finished()
        || (job.status().directory() == null && evidence == null && !RunId.inherited(job))) {
      // Slurm has nothing of this job, so a cluster that is out of reach need not be waited for.
      boolean outOfReach =
          seen.obstacle() != null && (seen.placement() == null || seen.obstacle().unreachable());
      return outOfReach || RunId.key(job) == null
          ? release
          : seen.placement() == null ? Step.WAIT : discard;
    }
    Step step;
    if (seen.placement() == null) {
      step = Step.WAIT;
    } else if (seen.record() == null) {
      step = LOOK;
    } else if (evidence == null || seen.did(Order.Discard.class)) {
      step = discard;
    } else {
      step = requireNonNullElse(Stopper.next(Order.Halt.CANCEL, evidence, seen, now), discard);
    }
    return step.equals(release) ? step : step.showing(stopping(job, seen, "Deleting"));
  }

  private static Verdict stopping(SlurmJob job, Observation seen, String reason) {
    Obstacle obstacle = seen.obstacle();
    String message =
        obstacle == null
            ? "The job is being cancelled."
            : "The job will be cancelled as soon as it can be. " + obstacle.message();
    if (obstacle != null && job.isMarkedForDeletion()) {
      message +=
          " To let go of it now, and leave it running, remove the finalizer "
              + SlurmJob.FINALIZER
              + ".";
    }
    return new Verdict(requireNonNullElse(job.status().phase(), Phase.Pending), reason, message);
  }
}
