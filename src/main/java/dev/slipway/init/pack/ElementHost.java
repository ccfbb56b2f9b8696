package dev.slipway.init.pack;

import dev.slipway.init.input.Environment;
import dev.slipway.init.job.Host;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A worker's node: the processes in its slots, its log, its signals and its clock. */
public interface ElementHost {
  /**
   * Starts an element in a process group of its own. Its output goes to the log, with the label.
   */
  void start(int slot, String label, Start start);

  /** Signals a slot's process group. */
  void kill(int slot, int signal);

  /** The next signal or exit, or null if there is none in time. An exit's process is its slot. */
  Host.@Nullable Event await(long millis);

  /** Makes the log outlast this node, and returns its size. */
  long flush() throws IOException;

  /** Since 1970. */
  long millis();

  /**
   * What an element's process is given.
   *
   * @param directory nothing for the worker's own
   * @param cpus numbers with spaces between, or nothing for the worker's own
   */
  record Start(List<String> command, Environment env, String directory, String cpus) {}
}
