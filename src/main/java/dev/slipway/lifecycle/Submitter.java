package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.attempt.Cause;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.SbatchAnswer;
import org.jspecify.annotations.Nullable;

/**
 * When to call sbatch. Slurm has no idempotency key, so a doubtful call is never simply repeated.
 */
final class Submitter {
  /** How often a job is offered again after Slurm has refused the dependency that we gave it. */
  private static final int DEPENDENCY_TRIES = 5;

  private static final PhaseAndReason SUBMITTING =
      PhaseAndReason.of(Phase.Pending, Reason.Submitting, "The job is being handed to Slurm.");

  private Submitter() {}

  /** Whether Slurm is not known to have the job. */
  static boolean needed(ObservedJob observed) {
    return !observed.purged()
        && (observed.jobId() == null || droppedBySlurm(observed) || returnedByItsJob(observed));
  }

  /**
   * Whether the batch script has recorded that a crashed controller refused its srun, and has given
   * the start claim back. A script or an array may have done work without any srun of ours.
   */
  static boolean returnedByItsJob(ObservedJob observed) {
    JobRecord record = observed.record();
    return record.claim() != null
        && record.claim().returned()
        && record.start() == null
        && record.attempt() == null
        && observed.spec().script() == null
        && !observed.isArray();
  }

  /**
   * A controller that crashes can forget a job that it had just accepted. Where accounting would
   * have shown any other end, and the workload never began, submitting again is safe.
   */
  static boolean droppedBySlurm(ObservedJob observed) {
    Listing listing = observed.listing();
    return !observed.purged()
        && observed.record().start() == null
        && observed.record().attempt() == null
        && listing != null
        && listing.accounted()
        && listing.entries().isEmpty();
  }

  /**
   * Whether the refusal may mean only that a job it depends on had just ended and been forgotten.
   */
  static boolean outranByDependency(ObservedJob observed, SbatchAnswer.Refused refused) {
    return !observed.spec().dependsOn().isEmpty()
        && refused.why().contains("Job dependency problem")
        && requireNonNull(observed.record().claim()).number() < DEPENDENCY_TRIES;
  }

  static Transition next(ObservedJob observed, Observation seen) {
    JobRecord.Claim claim = observed.record().claim();
    SbatchAnswer answer = observed.answer();
    if (answer != null
        && answer.mayHaveLanded()
        && !observed.searchSettled()
        && !returnedByItsJob(observed)) {
      String why =
          answer instanceof SbatchAnswer.Unknown unknown
              ? unknown.why()
              : "Slurm accepted it and no longer lists it";
      return Transition.show(
          PhaseAndReason.of(
              Phase.Pending,
              Reason.SubmitUnconfirmed,
              "Slurm is being searched for the job, which it may or may not have: " + why + "."));
    }
    PhaseAndReason held = heldBack(observed.spec(), seen);
    if (held != null) {
      return Transition.show(held);
    }
    if (observed.record().suspended()) {
      return Transition.request(new RemoteOperation.Resume());
    }
    String dependency = ((Dependencies.Ready) seen.dependencies()).option();
    return Transition.request(
            new RemoteOperation.Submit(claim == null ? 1 : claim.number() + 1, dependency))
        .showing(whileSubmitting(observed, seen));
  }

  /** What keeps a job that is not in Slurm out of it, if anything does. */
  static @Nullable PhaseAndReason heldBack(SlurmJobSpec spec, Observation seen) {
    if (seen.dependencies() instanceof Dependencies.Unmeetable unmeetable) {
      return PhaseAndReason.failed(unmeetable.reason(), unmeetable.why());
    }
    if (spec.suspended()) {
      return PhaseAndReason.of(
          Phase.Suspended,
          Cause.Suspended,
          "The job is kept out of Slurm until spec.suspend is false.");
    }
    if (seen.disabled() != null) {
      return PhaseAndReason.of(Phase.Pending, Reason.NoAccess, seen.disabled());
    }
    if (seen.dependencies() instanceof Dependencies.Waiting waiting) {
      return PhaseAndReason.of(Phase.Pending, Reason.WaitingForDependency, waiting.why());
    }
    return null;
  }

  private static @Nullable PhaseAndReason whileSubmitting(ObservedJob observed, Observation seen) {
    if (observed.answer() instanceof SbatchAnswer.NotNow notNow) {
      return PhaseAndReason.pending(BlockingCondition.deferred(notNow));
    }
    if (seen.blocker() != null) {
      return PhaseAndReason.pending(seen.blocker());
    }
    // After a restart the login has yet to say that its limit is reached.
    return Reason.Throttled.is(observed.stored().reason()) ? null : SUBMITTING;
  }
}
