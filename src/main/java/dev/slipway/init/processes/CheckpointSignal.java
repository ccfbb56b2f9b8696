package dev.slipway.init.processes;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Which checkpoint signal a task gets, and whether that can make any difference to it. */
public final class CheckpointSignal {
  private static final int LOOKS = 8;
  private static final long PAUSE_NANOS = 20_000_000;

  private CheckpointSignal() {}

  /** For a supervisor: 1 if the task ignores the signal and else 0; the signal; its recipients. */
  public static String print(int process, int signal, int orElse) {
    ProcessTree workload = settled(process, signal);
    int chosen = choose(workload, signal, orElse);
    StringBuilder words = new StringBuilder((isIgnored(workload, chosen) ? "1 " : "0 ") + chosen);
    for (int pid : Recipients.of(workload, chosen)) {
      words.append(' ').append(pid);
    }
    return words + "\n";
  }

  static ProcessTree settled(int process, int signal) {
    return settled(() -> ProcessTree.read(process), signal);
  }

  /**
   * A shell blocks every signal for a moment when it starts a command or begins to wait. So where
   * no handler decides, a block counts only if it is there at each of several looks.
   */
  static ProcessTree settled(Supplier<ProcessTree> look, int signal) {
    ProcessTree workload = look.get();
    for (int looks = 1;
        looks < LOOKS && workload.anyBlocks(signal) && !Recipients.exist(workload, signal);
        looks++) {
      LockSupport.parkNanos(PAUSE_NANOS);
      workload = look.get();
    }
    return workload;
  }

  /** The other signal, unless it is 0, goes to a task that handles only that one. */
  static int choose(ProcessTree workload, int signal, int orElse) {
    boolean handled = Recipients.exist(workload, signal) || workload.anyBlocks(signal);
    return orElse != 0 && !handled && Recipients.exist(workload, orElse) ? orElse : signal;
  }

  /**
   * A process in sigwait shows the signal as neither caught nor blocked. One that really has it so
   * dies of it, unless it ignores it; so only ignoring counts.
   */
  static boolean isIgnored(ProcessTree workload, int signal) {
    return workload.ignores(signal) && !workload.anyCatches(signal) && !workload.anyBlocks(signal);
  }
}
