package dev.slipway.init.rendezvous;

import dev.slipway.init.input.InitFailure;
import java.util.concurrent.locks.LockSupport;

/** The end of a wait, and pauses that grow while it lasts. */
public final class Deadline {
  private static final long LONGEST_PAUSE_MILLIS = 200;

  private final int seconds;
  private final long start = System.nanoTime();

  public Deadline(int seconds) {
    this.seconds = seconds;
  }

  public int seconds() {
    return seconds;
  }

  public boolean passed() {
    return elapsedMillis() >= seconds * 1000L;
  }

  /** The time that is left, but at most {@code most} and, since 0 often means for ever, above 0. */
  public int millis(int most) {
    return (int) Math.max(1, Math.min(most, seconds * 1000L - elapsedMillis()));
  }

  /**
   * Sleeps for a fifth of the time waited so far, so that a look is never very late or very busy.
   */
  public void pause(String waitingFor) {
    check(waitingFor);
    LockSupport.parkNanos(
        1_000_000L * millis((int) Math.min(LONGEST_PAUSE_MILLIS, 1 + elapsedMillis() / 5)));
  }

  public void check(String waitingFor) {
    if (passed()) {
      throw new InitFailure("timed out after " + seconds + " s waiting for " + waitingFor);
    }
  }

  private long elapsedMillis() {
    return (System.nanoTime() - start) / 1_000_000;
  }
}
