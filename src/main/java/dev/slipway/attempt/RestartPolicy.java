package dev.slipway.attempt;

import java.util.Set;

/** A job's {@code spec.restart}. */
public record RestartPolicy(Set<Cause> when, int limit) {
  public static final RestartPolicy NEVER = new RestartPolicy(Set.of(), 0);

  /** Whether an attempt that ended of this cause is followed by another, while the limit lasts. */
  public boolean covers(Cause cause) {
    return when.contains(cause);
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
  public boolean allows(Cause cause, int counted) {
    return !cause.isCounted() || (covers(cause) && counted <= limit);
  }
}
