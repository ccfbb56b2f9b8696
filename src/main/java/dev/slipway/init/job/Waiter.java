package dev.slipway.init.job;

import dev.slipway.init.launcher.Signals;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Waits for time to pass or for something to happen, and remembers what Slurm's signals have said.
 */
final class Waiter {
  private final Host host;
  private final boolean expectsWarning;

  /** What has happened during a sleep, and is yet to be acted on. */
  private final Queue<Host.Event> unheeded = new ArrayDeque<>();

  private boolean terminated;
  private boolean warned;

  Waiter(Host host, boolean expectsWarning) {
    this.host = host;
    this.expectsWarning = expectsWarning;
  }

  /** Whether SIGTERM has come, after which Slurm allows KillWait. */
  boolean terminated() {
    sleep(0);
    return terminated;
  }

  /** Whether the time limit is near. Slurm says so once for an allocation. */
  boolean warned() {
    return warned;
  }

  /** Slurm warns with URG, which is harmless if it comes before anything is ready for it. */
  boolean isWarning(Host.Event event) {
    return expectsWarning && event instanceof Host.Signalled got && got.signal() == Signals.URG;
  }

  static boolean isTerm(Host.Event event) {
    return event instanceof Host.Signalled got && got.signal() == Signals.TERM;
  }

  /** The oldest event that nobody has acted on, or null if there is none within that time. */
  Host.@Nullable Event next(long millis) {
    return unheeded.isEmpty() ? hear(millis) : unheeded.remove();
  }

  /** Ends early at the first SIGTERM, and at the first warning. */
  void sleep(long millis) {
    long end = host.millis() + millis;
    boolean wasTerminated = terminated;
    boolean wasWarned = warned;
    while (terminated == wasTerminated && warned == wasWarned) {
      Host.Event event = hear(end - host.millis());
      if (event == null) {
        return;
      }
      unheeded.add(event);
    }
  }

  /** Drops the events from before a workload's launch, which are not for it. */
  void forget() {
    unheeded.clear();
  }

  void say(String text) {
    host.log("slipway: " + text + "\n");
  }

  private Host.@Nullable Event hear(long millis) {
    Host.Event event = host.await(millis);
    terminated |= event != null && isTerm(event);
    warned |= event != null && isWarning(event);
    return event;
  }
}
