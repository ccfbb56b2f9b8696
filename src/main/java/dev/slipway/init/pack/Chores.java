package dev.slipway.init.pack;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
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
  private final List<Chore> open = new ArrayList<>();

  private record Chore(Future<?> work, Consumer<@Nullable Throwable> sequel) {}

  /** The sequel is given the work's failure, if any, on the thread that calls {@link #finish}. */
  void start(Callable<?> work, Consumer<@Nullable Throwable> sequel) {
    open.add(new Chore(threads.submit(work), sequel));
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Runs the sequels of those that are done. */
  void finish() {
    for (Chore chore : List.copyOf(open)) {
      if (chore.work().isDone()) {
        open.remove(chore);
        chore.sequel().accept(failureOf(chore.work()));
      }
    }
  }

  /** Runs every sequel now, as if all had been cut short. */
  void abandon() {
    open.forEach(chore -> chore.work().cancel(false));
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
