package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.Order;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.SbatchAnswer;
import org.jspecify.annotations.Nullable;

/**
 * When to call sbatch. Slurm has no idempotency key, so a doubtful call is never simply repeated.
 */
final class Submitter {
  /** How often a job is offered again after Slurm has refused the dependency that we gave it. */
  private static final int DEPENDENCY_TRIES = 5;

  private static final Verdict SUBMITTING =
      new Verdict(Phase.Pending, "Submitting", "The job is being handed to Slurm.");

  private Submitter() {}

  /** Whether Slurm is not known to have the job. */
  static boolean needed(Evidence evidence) {
    return !evidence.purged() && (evidence.jobId() == null || droppedBySlurm(evidence));
  }

  /**
   * A controller that crashes can forget a job that it had just accepted. Where accounting would
   * have shown any other end, and the workload never began, submitting again is safe.
   */
  static boolean droppedBySlurm(Evidence evidence) {
    Listing listing = evidence.listing();
    return !evidence.purged()
        && evidence.record().start() == null
        && listing != null
        && listing.accounted()
        && listing.entries().isEmpty();
  }

  /**
   * Whether the refusal may mean only that a job it depends on had just ended and been forgotten.
   */
  static boolean outranByDependency(Evidence evidence, SbatchAnswer.Refused refused) {
    return !evidence.spec().dependsOn().isEmpty()
        && refused.why().contains("Job dependency problem")
        && requireNonNull(evidence.record().claim()).number() < DEPENDENCY_TRIES;
  }

  static Step next(Evidence evidence, Observation seen) {
    SbatchAnswer answer = evidence.answer();
    JobRecord.Claim claim = evidence.record().claim();
    if ((answer instanceof SbatchAnswer.Unknown || answer instanceof SbatchAnswer.Accepted)
        && !evidence.searchSettled()) {
      String why =
          answer instanceof SbatchAnswer.Unknown unknown
              ? unknown.why()
              : "Slurm accepted it and no longer lists it";
      return Step.show(
          new Verdict(
              Phase.Pending,
              "SubmitUnconfirmed",
              "Slurm is being searched for the job, which it may or may not have: " + why + "."));
    }
    Step held = heldBack(evidence.spec(), seen.dependencies());
    if (held != null) {
      return held;
    }
    if (evidence.record().suspended()) {
      return Step.tell(new Order.Resume());
    }
    String dependency = ((Dependencies.Ready) seen.dependencies()).option();
    return Step.tell(new Order.Submit(claim == null ? 1 : claim.number() + 1, dependency))
        .showing(whileSubmitting(evidence, seen));
  }

  /** What keeps a job that is not in Slurm out of it, if anything does. */
  static @Nullable Step heldBack(SlurmJobSpec spec, Dependencies dependencies) {
    if (dependencies instanceof Dependencies.Unmeetable unmeetable) {
      return Step.show(Verdict.failed("DependencyFailed", unmeetable.why()));
    }
    if (spec.suspended()) {
      return Step.show(
          new Verdict(
              Phase.Suspended,
              "Suspended",
              "The job is kept out of Slurm until spec.suspend is false."));
    }
    if (dependencies instanceof Dependencies.Waiting waiting) {
      return Step.show(new Verdict(Phase.Pending, "WaitingForDependency", waiting.why()));
    }
    return null;
  }

  private static @Nullable Verdict whileSubmitting(Evidence evidence, Observation seen) {
    if (evidence.answer() instanceof SbatchAnswer.NotNow notNow) {
      return new Verdict(
          Phase.Pending, "SubmitDeferred", "Slurm is not taking the job for now: " + notNow.why());
    }
    if (seen.obstacle() != null) {
      return Verdict.pending(seen.obstacle());
    }
    // After a restart the login has yet to say that its limit is reached.
    return "Throttled".equals(evidence.stored().reason()) ? null : SUBMITTING;
  }
}
