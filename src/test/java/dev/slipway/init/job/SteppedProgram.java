package dev.slipway.init.job;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/**
 * The real {@link JobProgram}, or a worker, on a thread that runs only while a test waits for it.
 * Each write and each call of Slurm or of the host is a step, before which it can be paused or
 * killed.
 */
final class SteppedProgram {
  private final Semaphore mayRun = new Semaphore(0);
  private final Semaphore hasPaused = new Semaphore(0);
  private int steps;
  private boolean killed;
  private boolean ended;
  private Integer exitCode;
  private Throwable failure;

  private static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  void start(BatchStart job, Host host, Slurm slurm, Disk disk) {
    JobProgram program =
        new JobProgram(
            job, stepped(Host.class, host), stepped(Slurm.class, slurm), stepped(Disk.class, disk));
    start(program::run);
  }

  /** The same for other code, which takes its steps through {@link #stepped}. */
  void start(Callable<Integer> program) {
    Thread thread =
        new Thread(
            () -> {
              mayRun.acquireUninterruptibly();
              try {
                exitCode = program.call();
              } catch (Exception | Error e) {
                failure = e instanceof Killed ? null : e;
              }
              ended = true;
              hasPaused.release();
            });
    thread.setDaemon(true);
    thread.start();
  }

  /** Lets it take so many steps, or fewer if it comes to wait. */
  void advance(int most) {
    if (!ended) {
      steps = most;
      mayRun.release();
      hasPaused.acquireUninterruptibly();
    }
    if (failure != null) {
      throw new AssertionError("the program has failed", failure);
    }
  }

  void kill() {
    killed = true;
    advance(0);
  }

  boolean hasEnded() {
    return ended;
  }

  /** Null if it was killed. */
  Integer exitCode() {
    return exitCode;
  }

  /** On the program's thread: lets the test go on. */
  void pause() {
    if (!killed) {
      hasPaused.release();
      mayRun.acquireUninterruptibly();
    }
    if (killed) {
      throw new Killed();
    }
  }

  <T> T stepped(Class<T> type, T real) {
    Set<String> reads =
        Set.of(
            "exists", "list", "refresh", "read", "size", "modified", "isSame", "millis", "await");
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (killed || (!reads.contains(method.getName()) && steps-- <= 0)) {
                pause();
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
