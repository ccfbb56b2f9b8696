package dev.slipway.cli;

import java.io.IOException;

/** What to do if Ctrl-C or a hang-up ends the plugin while this is open. Ctrl-C exits with 130. */
final class Interruption implements AutoCloseable {
  private final Thread hook;

  Interruption(Background.Work work) {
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
