package dev.slipway.lifecycle;

import dev.slipway.api.Phase;
import dev.slipway.attempt.Cause;
import dev.slipway.remote.Reason;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Slurm's states for a job that has ended, and the causes that they stand for. */
final class SlurmStates {
  /** Where a state or a cause is there twice, the first is the usual one. */
  private static final List<Map.Entry<String, Cause>> ENDS =
      List.of(
          Map.entry("COMPLETED", Cause.Succeeded),
          Map.entry("FAILED", Cause.Error),
          Map.entry("FAILED", Cause.Hung),
          Map.entry("FAILED", Cause.BuildFailed),
          Map.entry("CANCELLED", Cause.Cancelled),
          Map.entry("TIMEOUT", Cause.TimeLimit),
          Map.entry("DEADLINE", Cause.TimeLimit),
          Map.entry("NODE_FAIL", Cause.NodeFailure),
          Map.entry("BOOT_FAIL", Cause.NodeFailure),
          Map.entry("OUT_OF_MEMORY", Cause.OutOfMemory),
          Map.entry("PREEMPTED", Cause.Preempted));

  private SlurmStates() {}

  static @Nullable Cause causeOf(String state) {
    return ENDS.stream()
        .filter(end -> end.getKey().equals(state))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  static @Nullable String stateOf(@Nullable Cause cause) {
    return ENDS.stream()
        .filter(end -> end.getValue() == cause)
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  /** The state that goes with an outcome, for a job whose own record came before Slurm's. */
  static @Nullable String stateOf(PhaseAndReason outcome) {
    if (outcome.phase() == Phase.Succeeded) {
      return stateOf(Cause.Succeeded);
    }
    boolean cancelledByUs =
        Reason.DependencyFailed.is(outcome.reason()) || Reason.RecordDamaged.is(outcome.reason());
    return stateOf(cancelledByUs ? Cause.Cancelled : Cause.named(outcome.reason()));
  }
}
