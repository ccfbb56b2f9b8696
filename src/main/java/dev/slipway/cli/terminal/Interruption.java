package dev.slipway.cli.terminal;

import dev.slipway.cli.Mistakes;
import dev.slipway.cli.follow.Background;
import java.io.IOException;

/** What to do if Ctrl-C or a hang-up ends the plugin while this is open. Ctrl-C exits with 130. */
public final class Interruption implements AutoCloseable {
  private final Thread hook;

  public Interruption(Background.Work work) {
    hook =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException | RuntimeException e) {
                Console.tell(Mistakes.describe(e));
              }
            });
    Runtime.getRuntime().addShutdownHook(hook);
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // It is already running.
    }
  }
}
