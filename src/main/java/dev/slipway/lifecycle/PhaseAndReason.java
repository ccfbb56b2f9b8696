package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.run.Fields;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a job stands, and why. */
record PhaseAndReason(Phase phase, String reason, String message, @Nullable Integer exitCode) {

  static final PhaseAndReason CANCELLED = failed(Cause.Cancelled, "The job was cancelled.", null);
  static final PhaseAndReason CONNECTING =
      of(Phase.Pending, Reason.Connecting, "The operator is logging in to the cluster.");

  static PhaseAndReason of(Phase phase, Reason reason, String message) {
    return new PhaseAndReason(phase, reason.name(), message, null);
  }

  /** A job that is where it is because an attempt ended, or was kept from starting. */
  static PhaseAndReason of(Phase phase, Cause cause, String message) {
    return new PhaseAndReason(phase, cause.name(), message, null);
  }

  static PhaseAndReason pending(BlockingCondition blocker) {
    return of(Phase.Pending, blocker.reason(), blocker.message());
  }

  static PhaseAndReason succeeded(String message) {
    return new PhaseAndReason(Phase.Succeeded, Reason.Completed.name(), message, 0);
  }

  static PhaseAndReason failed(Reason reason, String message) {
    return of(Phase.Failed, reason, message);
  }

  static PhaseAndReason failed(Cause cause, String message, @Nullable Integer exitCode) {
    return new PhaseAndReason(Phase.Failed, cause.name(), message, exitCode);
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
    String reason = requireNonNull(record.text("reason"));
    return new PhaseAndReason(
        Reason.Completed.is(reason) ? Phase.Succeeded : Phase.Failed,
        reason,
        requireNonNullElse(record.text("message"), ""),
        record.number("exitCode"));
  }

  /** An outcome as the job's directory keeps it. */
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
