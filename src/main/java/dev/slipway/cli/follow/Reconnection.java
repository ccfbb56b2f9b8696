package dev.slipway.cli.follow;

import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Keeps a long command going through dropped connections and restarts. */
public final class Reconnection {
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);
  private static final long PAUSE_MILLIS = 1000;

  private volatile @Nullable Instant lastHeard;
  private volatile boolean told;

  /** Opens a connection. */
  public interface Opener {
    Answer open() throws IOException, InterruptedException;
  }

  /** Until something has been heard, a failure is the user's to see at once. */
  public Answer open(Opener opener) throws IOException, InterruptedException {
    while (true) {
      try {
        return opener.open();
      } catch (IOException | PluginException e) {
        if (!isOutage(e) || isHopeless()) {
          throw e;
        }
        pause();
      }
    }
  }

  /** Whether the server is away or overloaded, as opposed to refusing what was asked. */
  static boolean isOutage(Exception failure) {
    return !(failure instanceof PluginException refusal)
        || refusal.httpStatus() == 429
        || refusal.httpStatus() >= 500;
  }

  /** The work has got further. */
  public void heard() {
    lastHeard = Instant.now();
    told = false;
  }

  /** A stream has ended early. Waits a little, or gives up. */
  public void cutOff() throws InterruptedException {
    if (isHopeless()) {
      throw Frames.cutOff();
    }
    pause();
  }

  boolean isHopeless() {
    Instant heard = lastHeard;
    return heard == null || Instant.now().isAfter(heard.plus(LONGEST_OUTAGE));
  }

  private void pause() throws InterruptedException {
    if (!told) {
      Console.tell("the connection was lost; trying again for up to 5 minutes");
      told = true;
    }
    Thread.sleep(PAUSE_MILLIS);
  }
}
