package dev.slipway.cli;

import dev.slipway.cli.kube.PluginException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Work on a thread that does not keep the plugin alive, and never prints a stack trace. */
final class Background {
  interface Work {
    void run() throws IOException, InterruptedException;
  }

  private volatile @Nullable Exception failure;

  private Background() {}

  static Background run(Work work) {
    Background background = new Background();
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException | RuntimeException e) {
                background.failure = e;
              }
            });
    thread.setDaemon(true);
    thread.start();
    return background;
  }

  /** Throws what the work threw, if it has. */
  void check() {
    Exception thrown = failure;
    if (thrown != null) {
      throw thrown instanceof PluginException known
          ? known
          : new PluginException(String.valueOf(thrown.getMessage()), thrown);
    }
  }
}
