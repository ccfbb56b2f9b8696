package dev.slipway.init.pack;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Work on files that may take long, and so is done beside the worker's loop. */
final class Chores {
  private static final int THREADS = 4;

  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Map<Future<?>, Consumer<@Nullable Throwable>> open = new LinkedHashMap<>();

  /** The sequel is given the work's failure, if any, on the thread that calls {@link #finish}. */
  void start(Callable<?> work, Consumer<@Nullable Throwable> sequel) {
    open.put(threads.submit(work), sequel);
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Runs the sequels of those that are done. */
  void finish() {
    for (Future<?> chore : List.copyOf(open.keySet())) {
      if (chore.isDone()) {
        requireNonNull(open.remove(chore)).accept(failureOf(chore));
      }
    }
  }

  /** Runs every sequel now, as if all had been cut short. */
  void abandon() {
    open.keySet().forEach(chore -> chore.cancel(false));
    finish();
  }

  private static @Nullable Throwable failureOf(Future<?> chore) {
    try {
      chore.get();
      return null;
    } catch (ExecutionException | InterruptedException | CancellationException e) {
      return requireNonNullElse(e.getCause(), e);
    }
  }
}
