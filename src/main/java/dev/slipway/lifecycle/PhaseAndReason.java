package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.Fields;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a job stands, and why. */
record PhaseAndReason(Phase phase, String reason, String message, @Nullable Integer exitCode) {

  PhaseAndReason(Phase phase, String reason, String message) {
    this(phase, reason, message, null);
  }

  static PhaseAndReason pending(BlockingCondition blocker) {
    return new PhaseAndReason(Phase.Pending, blocker.reason(), blocker.message());
  }

  static PhaseAndReason failed(String reason, String message) {
    return new PhaseAndReason(Phase.Failed, reason, message);
  }

  /** What the stored status says, or null if it says nothing yet. */
  static @Nullable PhaseAndReason in(SlurmJobStatus status) {
    Phase phase = status.phase();
    return phase == null
        ? null
        : new PhaseAndReason(
            phase,
            requireNonNullElse(status.reason(), phase.name()),
            requireNonNullElse(status.message(), ""),
            status.exitCode());
  }

  /** The inverse of {@link #recorded}. */
  static PhaseAndReason in(Fields record) {
    String reason = requireNonNullElse(record.text("reason"), "Lost");
    return new PhaseAndReason(
        reason.equals("Completed") ? Phase.Succeeded : Phase.Failed,
        reason,
        requireNonNullElse(record.text("message"), ""),
        record.number("exitCode"));
  }

  /** A final verdict as the job's directory keeps it. */
  String recorded() {
    return "reason="
        + reason
        + "\nexitCode="
        + Objects.toString(exitCode, "")
        + "\nmessage="
        + message.replace('\n', ' ')
        + "\n";
  }
}
