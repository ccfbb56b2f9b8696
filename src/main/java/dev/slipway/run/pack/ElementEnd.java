package dev.slipway.run.pack;

import dev.slipway.attempt.Cause;
import dev.slipway.attempt.RestartPolicy;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt of a packed element has ended.
 *
 * @param exitCode null if it was stopped, or its end was not seen
 * @param tries with this one
 * @param conclusive whether the element ends with it
 */
public record ElementEnd(Cause cause, @Nullable Integer exitCode, Tries tries, boolean conclusive) {
  /** Applies {@code restart} to an attempt that came after these. */
  public static ElementEnd of(
      Cause cause, @Nullable Integer exitCode, Tries before, RestartPolicy restart) {
    Tries tries =
        new Tries(before.attempts() + 1, before.counted() + (restart.counts(cause) ? 1 : 0));
    boolean goesOn =
        cause.isCounted()
            ? restart.allows(cause, exitCode, tries.counted())
            : cause == Cause.Suspended || cause == Cause.Requeued;
    return new ElementEnd(cause, exitCode, tries, !goesOn);
  }

  /** Of an element that is cancelled while no attempt of it runs. */
  public static ElementEnd cancelled(Tries tries) {
    return new ElementEnd(Cause.Cancelled, null, tries, true);
  }

  @Override
  public String toString() {
    return cause
        + " "
        + (exitCode == null ? "-" : exitCode)
        + " "
        + tries
        + (conclusive ? " final" : " again");
  }
}
