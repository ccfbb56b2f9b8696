package dev.slipway.lifecycle;

import dev.slipway.api.Checkpoint;
import dev.slipway.api.Conditions;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.Fields;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a job's owner, once, that nothing handles its checkpoint signal. */
final class CheckpointWarning {
  static final String CONDITION = "CheckpointHandled";
  private static final String REASON = "CheckpointUnhandled";

  private CheckpointWarning() {}

  /** Null unless a task has found so. */
  static @Nullable Condition condition(
      SlurmJobStatus stored, @Nullable ObservedJob observed, Instant now) {
    Fields found = observed == null || stored.finished() ? null : observed.record().unhandled();
    Checkpoint checkpoint = observed == null ? null : observed.spec().checkpoint();
    Condition old = in(stored);
    if (old != null || found == null || checkpoint == null) {
      return old;
    }
    String handled = found.text("handled");
    String message =
        "Nothing in rank %s handles the checkpoint signal %s, so it will save nothing. %s"
            .formatted(
                found.number("rank"),
                checkpoint.signalName(),
                handled == null
                    ? "It handles no signal that checkpoint.signal can name."
                    : "It handles "
                        + handled.replace(",", ", ")
                        + ": set checkpoint.signal to the one that it saves on.");
    return Conditions.of(stored.conditions(), CONDITION, false, REASON, message, now);
  }

  static Optional<JobEvent> event(SlurmJobStatus stored, SlurmJobStatus status) {
    return Optional.ofNullable(in(stored) == null ? in(status) : null)
        .map(condition -> new JobEvent(true, REASON, condition.getMessage()));
  }

  private static @Nullable Condition in(SlurmJobStatus status) {
    return status.conditions().stream()
        .filter(condition -> condition.getType().equals(CONDITION))
        .findFirst()
        .orElse(null);
  }
}
