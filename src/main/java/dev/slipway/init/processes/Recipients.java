package dev.slipway.init.processes;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds the processes that mean to handle a signal, whatever started them. The search stops at the
 * first on each branch, so the helpers of a trainer are left alone, with its handler or without.
 */
public final class Recipients {
  private static final int INT = 2;
  private static final int QUIT = 3;
  private static final int USR2 = 12;
  private static final int TERM = 15;

  /** Nobody traps this on purpose. Go's runtime does, and so does bash for an EXIT trap. */
  private static final int VTALRM = 26;

  private final int signal;

  private Recipients(int signal) {
    this.signal = signal;
  }

  /** The process ids, one to a line, for {@code slipway-init recipients PID SIGNAL}. */
  public static String print(int process, int signal) {
    StringBuilder lines = new StringBuilder();
    for (int pid : of(ProcessTree.read(process), signal)) {
      lines.append(pid).append('\n');
    }
    return lines.toString();
  }

  /** Where nothing handles the signal, the workload gets it, as it would with no init. */
  static List<Integer> of(ProcessTree workload, int signal) {
    List<Integer> found = new Recipients(signal).under(workload);
    return found.isEmpty() ? List.of(workload.pid()) : found;
  }

  static boolean exist(ProcessTree workload, int signal) {
    return !new Recipients(signal).under(workload).isEmpty();
  }

  private List<Integer> under(ProcessTree process) {
    Program program = Program.of(process.command());
    boolean wraps = program.wraps();
    if (!wraps && process.catches(signal)) {
      return List.of(process.pid());
    }
    // A shell with a trap gets the signal too. It is taken to pass it on to what it runs in the
    // background, which is all that it can reach: any other trap waits for its command to end.
    boolean traps = program == Program.SHELL && process.catches(signal) && !process.catches(VTALRM);
    List<Integer> found = new ArrayList<>(traps ? List.of(process.pid()) : List.of());
    for (ProcessTree child : process.children()) {
      if (!(traps && isInBackground(child)) && (wraps || !isHelper(child, process))) {
        found.addAll(under(child));
      }
    }
    return found;
  }

  /** A shell has its background commands ignore INT and QUIT. bash itself always ignores QUIT. */
  private static boolean isInBackground(ProcessTree child) {
    return child.ignores(Program.of(child.command()) == Program.SHELL ? INT : QUIT);
  }

  /** Whether a program's child would catch the signal only for reasons of its runtime's. */
  private boolean isHelper(ProcessTree child, ProcessTree parent) {
    Program program = Program.of(child.command());
    // A DataLoader's workers catch SIGTERM, to die of it.
    boolean worker =
        child.command().equals(parent.command())
            || String.join(" ", child.command()).contains(" multiprocessing.");
    return (program == Program.OTHER && child.catches(VTALRM))
        || (program == Program.JVM && signal == USR2)
        || (worker && signal == TERM);
  }
}
