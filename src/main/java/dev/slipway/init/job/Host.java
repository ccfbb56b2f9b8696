package dev.slipway.init.job;

import dev.slipway.init.input.Environment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The node that the job's program runs on: its processes, its signals and its clock. */
public interface Host extends Commands {
  /** Starts a child, whose output goes to the job's log, and returns its process id. */
  int start(Kind kind, List<String> command, Environment env);

  /** Signals a process or, by a negative number, its group. */
  void kill(int process, int signal);

  /** The next signal or exit, or null if there is none within that time. */
  @Nullable Event await(long millis);

  /** Writes to the job's log. */
  void log(String text);

  /** Since 1970. */
  long millis();

  /** The event that the launcher tells of in these words, if any. */
  static @Nullable Event event(List<String> words) {
    return switch (words.get(0)) {
      case "signal" -> new Signalled(Integer.parseInt(words.get(1)));
      case "exit" ->
          new Exited(
              Integer.parseInt(words.get(1)),
              Integer.parseInt(words.get(2)),
              Long.parseLong(words.get(3)));
      default -> null;
    };
  }

  /** How a child stands to the program. */
  enum Kind {
    /** In a process group of its own, since srun kills its tasks at once on SIGTERM. */
    STEP,
    /** In the program's group and with its input, as if Slurm had started it. */
    SCRIPT
  }

  /** What the program waits for. */
  sealed interface Event {}

  /** The program has had this signal. */
  record Signalled(int signal) implements Event {}

  /** A child has ended, and with those that it waited for has used so much CPU time. */
  record Exited(int process, int code, long cpuMillis) implements Event {}
}
