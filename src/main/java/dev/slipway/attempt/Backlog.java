package dev.slipway.attempt;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a packed array has left for one of its allocations, whose workers have ended.
 *
 * @param left whether any element is, or null if the ledger cannot be read
 * @param fruitful whether this attempt has taken any
 */
public record Backlog(@Nullable Boolean left, boolean fruitful) {
  /** An allocation gives up after so many attempts in a row that have taken no element. */
  public static final int MOST_FRUITLESS = 6;

  private static final Set<Cause> RENEWING =
      Set.of(Cause.TimeLimit, Cause.Preempted, Cause.NodeFailure);

  /** An allocation goes on while it gets on, whatever {@code restart} says of the elements. */
  public static RestartPolicy policy(int fruitlessAttempts) {
    return fruitlessAttempts < MOST_FRUITLESS
        ? new RestartPolicy(RENEWING, 0, Set.of(), false, 0, false, RENEWING)
        : RestartPolicy.NEVER;
  }

  /**
   * The allocation's cause, where the workers' step had this one. They end with 0 whatever becomes
   * of their elements, so one that fails after it has begun was killed.
   *
   * @param ordered why the operator is stopping the job, if it is
   */
  Cause revise(Cause ofStep, @Nullable Cause ordered) {
    boolean byItself = ofStep == Cause.Succeeded || ofStep.isCrash();
    if (left == null) {
      return byItself ? Cause.Error : ofStep;
    }
    if (!left && ordered != Cause.Cancelled && (byItself || ofStep.isCounted())) {
      return Cause.Succeeded;
    }
    if (byItself && ordered != null) {
      return ordered;
    }
    if (ofStep == Cause.Succeeded) {
      return Cause.TimeLimit;
    }
    return ofStep.isCrash() && fruitful ? Cause.NodeFailure : ofStep;
  }
}
