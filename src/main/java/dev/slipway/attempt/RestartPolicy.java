package dev.slipway.attempt;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job's {@code spec.restart}. */
public record RestartPolicy(
    Set<Cause> when,
    int limit,
    Set<Integer> neverOnExitCodes,
    boolean inPlace,
    int spareNodes,
    boolean excludeSuspectNodes,
    Set<Cause> uncounted) {
  public static final RestartPolicy NEVER =
      new RestartPolicy(Set.of(), 0, Set.of(), false, 0, false, Set.of());

  /** A supervisor kills its workload within this time of its attempt's end. */
  public static final int LEASE_SECONDS = 15;

  /** Whether an attempt that ended of this cause is followed by another, while the limit lasts. */
  public boolean covers(Cause cause) {
    return when.contains(cause == Cause.OutOfMemory ? Cause.Error : cause);
  }

  /** Whether an attempt that ended of this cause counts against the limit. */
  public boolean counts(Cause cause) {
    return cause.isCounted()
        && !uncounted.contains(cause == Cause.OutOfMemory ? Cause.Error : cause);
  }

  /** Whether no attempt may follow one that ended of this cause, however few there have been. */
  public boolean forbids(Cause cause) {
    return cause.isCounted() && !covers(cause);
  }

  /**
   * Whether another attempt may follow one that ended of this cause.
   *
   * @param counted how many attempts have ended of a counted cause, that one included
   */
  public boolean allows(Cause cause, @Nullable Integer exitCode, int counted) {
    return !cause.isCounted()
        || (covers(cause) && (!counts(cause) || counted <= limit) && !rulesOut(cause, exitCode));
  }

  /** Whether the workload has said, by its exit code, that another attempt would be of no use. */
  public boolean rulesOut(Cause cause, @Nullable Integer exitCode) {
    return cause.isCrash() && exitCode != null && neverOnExitCodes.contains(exitCode);
  }
}
