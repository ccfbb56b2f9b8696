package dev.slipway.init.task;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.rendezvous.Endpoint;
import dev.slipway.launch.Launch;
import java.io.IOException;
import java.io.InputStream;

/**
 * The line in which a service says where it listens. It is read on a thread, to have a deadline.
 */
final class Announcement implements Runnable {
  private static final int LONGEST = 300;
  private static final int PORT_BYTES = 2;
  private static final String SOURCE = "the coordinator service's announcement";

  private final InputStream pipe;
  private final Launch.Format format;
  private final StringBuilder line = new StringBuilder();
  private final Thread reader = new Thread(this);
  private boolean ended;

  Announcement(InputStream pipe, Launch.Format format) {
    this.pipe = pipe;
    this.format = format;
    reader.setDaemon(true);
    reader.start();
  }

  @Override
  public void run() {
    int binary = format == Launch.Format.PORT_THEN_HOST ? PORT_BYTES : 0; // either may be a newline
    try {
      for (int next = pipe.read(); next >= 0; next = pipe.read()) {
        ended = (next == '\n' && line.length() >= binary) || line.length() == LONGEST;
        if (ended) {
          return;
        }
        line.append((char) next);
      }
    } catch (IOException e) {
      line.setLength(0);
    }
  }

  /** Waits for the line to end, or the pipe to close. */
  boolean arrives(int millis) {
    try {
      reader.join(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !reader.isAlive();
  }

  /** HOST:PORT may end with the pipe as well as with a newline. */
  boolean isCutShort() {
    return !ended && (format == Launch.Format.PORT_THEN_HOST || line.indexOf(":") < 0);
  }

  Endpoint endpoint() {
    if (format == Launch.Format.PORT_THEN_HOST) {
      return endpoint(
          line.substring(PORT_BYTES), Integer.toString(line.charAt(0) | line.charAt(1) << 8));
    }
    int colon = line.lastIndexOf(":");
    if (colon < 0) {
      throw InitFailure.of(SOURCE, line.toString(), "expected HOST:PORT");
    }
    return endpoint(line.substring(0, colon), line.substring(colon + 1));
  }

  private static Endpoint endpoint(String host, String port) {
    return new Endpoint(
        Endpoint.host(SOURCE + ", host", host.trim()),
        Numbers.between(SOURCE + ", port", port.trim(), 1, Endpoint.MAX_PORT));
  }
}
