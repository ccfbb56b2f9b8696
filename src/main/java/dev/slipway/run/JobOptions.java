package dev.slipway.run;

import dev.slipway.slurm.ControllerError;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run's records say of the options that may change.
 *
 * @param inForce as they were staged, or last changed
 * @param refusals the latest change of each that was not made
 * @param changed whether any change has been made
 */
public record JobOptions(
    Map<ChangeableOption, String> inForce,
    Map<ChangeableOption, Refused> refusals,
    boolean changed) {
  public static final JobOptions NONE = new JobOptions(Map.of(), Map.of(), false);

  /** A value that the job did not get. */
  public record Refused(String value, String why) {}

  /** Why the job cannot have this value, unless the controller was only away. */
  public @Nullable String refusal(ChangeableOption option, String value) {
    Refused refused = refusals.get(option);
    return refused != null && refused.value.equals(value) && ControllerError.in(refused.why) == null
        ? refused.why
        : null;
  }
}
