package dev.slipway.operator.apiserver;

import java.io.IOException;
import org.jboss.logging.Logger;

/** Threads that serve one connection, and end without a word when it does. */
final class Daemons {
  private static final Logger LOG = Logger.getLogger(Daemons.class);

  interface Work {
    void run() throws IOException, InterruptedException;
  }

  private Daemons() {}

  static Thread start(String name, Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException e) {
                LOG.debugf("%s ended: %s", name, e);
              }
            },
            "slipway-api-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
