package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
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
      new PhaseAndReason(Phase.Pending, "Submitting", "The job is being handed to Slurm.");

  private Submitter() {}

  /** Whether Slurm is not known to have the job. */
  static boolean needed(ObservedJob observed) {
    return !observed.purged() && (observed.jobId() == null || droppedBySlurm(observed));
  }

  /**
   * A controller that crashes can forget a job that it had just accepted. Where accounting would
   * have shown any other end, and the workload never began, submitting again is safe.
   */
  static boolean droppedBySlurm(ObservedJob observed) {
    Listing listing = observed.listing();
    return !observed.purged()
        && observed.record().start() == null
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
    SbatchAnswer answer = observed.answer();
    JobRecord.Claim claim = observed.record().claim();
    if ((answer instanceof SbatchAnswer.Unknown || answer instanceof SbatchAnswer.Accepted)
        && !observed.searchSettled()) {
      String why =
          answer instanceof SbatchAnswer.Unknown unknown
              ? unknown.why()
              : "Slurm accepted it and no longer lists it";
      return Transition.show(
          new PhaseAndReason(
              Phase.Pending,
              "SubmitUnconfirmed",
              "Slurm is being searched for the job, which it may or may not have: " + why + "."));
    }
    Transition held = heldBack(observed.spec(), seen.dependencies());
    if (held != null) {
      return held;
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
  static @Nullable Transition heldBack(SlurmJobSpec spec, Dependencies dependencies) {
    if (dependencies instanceof Dependencies.Unmeetable unmeetable) {
      return Transition.show(PhaseAndReason.failed("DependencyFailed", unmeetable.why()));
    }
    if (spec.suspended()) {
      return Transition.show(
          new PhaseAndReason(
              Phase.Suspended,
              "Suspended",
              "The job is kept out of Slurm until spec.suspend is false."));
    }
    if (dependencies instanceof Dependencies.Waiting waiting) {
      return Transition.show(
          new PhaseAndReason(Phase.Pending, "WaitingForDependency", waiting.why()));
    }
    return null;
  }

  private static @Nullable PhaseAndReason whileSubmitting(ObservedJob observed, Observation seen) {
    if (observed.answer() instanceof SbatchAnswer.NotNow notNow) {
      return new PhaseAndReason(
          Phase.Pending, "SubmitDeferred", "Slurm is not taking the job for now: " + notNow.why());
    }
    if (seen.blocker() != null) {
      return PhaseAndReason.pending(seen.blocker());
    }
    // After a restart the login has yet to say that its limit is reached.
    return "Throttled".equals(observed.stored().reason()) ? null : SUBMITTING;
  }
}
