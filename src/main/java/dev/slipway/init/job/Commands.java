package dev.slipway.init.job;

import dev.slipway.init.input.Environment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs Slurm's commands to their end. */
public interface Commands {
  /**
   * Runs these side by side, and kills any that outlasts the time.
   *
   * @param shielded whether they ignore SIGTERM, which their own request may bring about
   */
  List<Printed> run(List<List<String>> commands, Environment env, int seconds, boolean shielded);

  /**
   * What a command has left.
   *
   * @param code null if it was killed for being late
   */
  record Printed(@Nullable Integer code, String output, String errors) {}
}
