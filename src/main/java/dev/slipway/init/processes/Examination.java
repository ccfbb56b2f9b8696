package dev.slipway.init.processes;

import dev.slipway.init.input.SmallFile;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The state of a hung task's processes.
 *
 * @param table a line for each process
 * @param stopped whether one of them has been stopped by a signal or a debugger
 * @param programs those that are worth diagnosing
 */
public record Examination(String table, boolean stopped, List<Integer> programs) {
  private static final int MOST_LINES = 500;
  private static final int LONGEST_COMMAND = 200;
  private static final int MOST_PROGRAMS = 16;

  /** What a shell runs beside a program, or to wait. */
  private static final Set<String> UTILITIES =
      Set.of("sleep", "tee", "cat", "tail", "grep", "sed", "awk");

  public static Examination of(int process) {
    ProcessTree workload = ProcessTree.read(process);
    List<String> lines = new ArrayList<>(List.of(line("PID", "STATE", "WAITING IN", "COMMAND")));
    boolean stopped = describe(workload, "", lines);
    return new Examination(String.join("", lines), stopped, programs(workload));
  }

  /** What the workload's wrappers have started, or else the workload itself. */
  static List<Integer> programs(ProcessTree workload) {
    List<Integer> found = new ArrayList<>();
    collect(workload, found);
    return found.isEmpty() ? List.of(workload.pid()) : found;
  }

  private static void collect(ProcessTree process, List<Integer> found) {
    if (Program.of(process.command()).wraps()) {
      for (ProcessTree child : process.children()) {
        collect(child, found);
      }
    } else if (found.size() < MOST_PROGRAMS
        && !UTILITIES.contains(Program.baseName(process.command().get(0)))) {
      found.add(process.pid());
    }
  }

  /** Adds the lines of a process and its descendants, and says whether one is stopped. */
  private static boolean describe(ProcessTree process, String indent, List<String> lines) {
    File directory = new File("/proc/" + process.pid());
    String state = ProcessTree.field(SmallFile.orEmpty(new File(directory, "status")), "State");
    String command = String.join(" ", process.command()).replace('\n', ' ');
    if (lines.size() <= MOST_LINES) {
      lines.add(
          line(
              Integer.toString(process.pid()),
              state,
              SmallFile.orEmpty(new File(directory, "wchan")),
              indent + command.substring(0, Math.min(command.length(), LONGEST_COMMAND))));
    }
    boolean stopped = state.startsWith("T") || state.startsWith("t");
    for (ProcessTree child : process.children()) {
      stopped |= describe(child, indent + "  ", lines);
    }
    return stopped;
  }

  private static String line(String pid, String state, String waiting, String command) {
    return String.format(Locale.ROOT, "  %-8s %-16s %-24s %s\n", pid, state, waiting, command);
  }
}
