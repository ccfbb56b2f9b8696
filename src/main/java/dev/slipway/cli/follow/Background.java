package dev.slipway.cli.follow;

import dev.slipway.cli.Mistakes;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work on a thread that does not keep the plugin alive, and never prints a stack trace. */
public final class Background {
  public interface Work {
    void run() throws IOException, InterruptedException;
  }

  private volatile @Nullable Exception failure;

  private Background() {}

  public static Background run(Work work) {
    return run(work, () -> {});
  }

  /** After a failure, which {@link #check} then throws, it does the second work. */
  public static Background run(Work work, Work afterFailure) {
    Background background = new Background();
    Thread thread =
        new Thread(
            new FutureTask<>(
                () -> {
                  try {
                    work.run();
                  } catch (IOException | InterruptedException | RuntimeException e) {
                    background.failure = e;
                    afterFailure.run();
                  }
                  return true;
                }));
    thread.setDaemon(true);
    thread.start();
    return background;
  }

  /** Throws what the work threw, if it has. */
  public void check() {
    Exception thrown = failure;
    if (thrown != null) {
      throw Mistakes.asPluginException(thrown);
    }
  }

  /** Begins a piece of work, whose result or failure the supplier waits for. */
  public static <T> Supplier<T> ahead(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    run(task::run);
    return () -> {
      try {
        return task.get();
      } catch (ExecutionException | InterruptedException e) {
        throw Mistakes.asPluginException(e.getCause() instanceof Exception cause ? cause : e);
      }
    };
  }
}
