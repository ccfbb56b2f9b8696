package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.api.SlurmJobStatus.RecordedOutcome;
import dev.slipway.api.SlurmJobStatusBuilder;
import dev.slipway.remote.Reason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An object that arrives with the id of a run that is over. It shows that run, and runs nothing.
 */
final class EarlierRun {
  private static final PhaseAndReason NO_OUTCOME = PhaseAndReason.failed(Reason.Lost, "");

  private EarlierRun() {}

  static Decision show(SlurmJob job, Observation seen, Instant now) {
    ObservedJob run =
        new ObservedJob(job.getSpec(), job.status(), requireNonNull(seen.record()), null, null);
    PhaseAndReason outcome = Outcome.onRecord(run);
    PhaseAndReason pending =
        PhaseAndReason.of(Phase.Pending, Reason.AlreadyRan, message(job, outcome));
    Decision decision = StatusBuilder.of(job, Transition.show(pending), null, seen, now);
    SlurmJobStatus shown = decision.status();
    PhaseAndReason ended = requireNonNullElse(outcome, NO_OUTCOME);
    SlurmJobStatusBuilder status = StatusFields.of(run, ended, requireNonNull(seen.placement()));
    status
        .completionTime(requireNonNullElse(status.completionTime(), StatusFields.text(now)))
        .attempts(new Attempts(run, ended).status())
        .phase(shown.phase())
        .reason(shown.reason())
        .message(shown.message())
        .conditions(shown.conditions())
        .observedGeneration(shown.observedGeneration())
        .recordedOutcome(
            outcome == null
                ? RecordedOutcome.None
                : RecordedOutcome.valueOf(outcome.phase().name()));
    return new Decision(status.build(), null, decision.events(), null);
  }

  private static String message(SlurmJob job, @Nullable PhaseAndReason outcome) {
    return "The object has the run id of a job that was deleted, so it does not run. `kubectl slurm rerun %s` runs it anew. %s"
        .formatted(
            job.getMetadata().getName(),
            outcome == null
                ? "That run has no outcome on record."
                : "That run has %s (%s): %s"
                    .formatted(outcome.phase(), outcome.reason(), outcome.message()));
  }
}
