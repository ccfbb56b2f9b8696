package dev.slipway.init.ranks;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.slurm.TaskCounts;
import java.util.List;

/** Worker N of so many on this one machine, as the command line says. */
final class Workstation {
  private Workstation() {}

  static Task task(Options options, Environment env, String hostName, int user) {
    if (!options.has("--local-id") || !options.has("--local-size")) {
      String given = options.has("--local-id") ? "--local-id" : "--local-size";
      throw InitFailure.of(
          given, options.text(given, ""), "--local-id and --local-size go together");
    }
    int size = options.number("--local-size", 1, TaskCounts.MOST_ON_A_NODE, 1);
    int id = options.number("--local-id", 0, size - 1, 0);
    String identity = user + " " + size + " " + options.text("--port", env.text("MASTER_PORT"));
    return new Task(
        id,
        id,
        0,
        hostName,
        Layout.even(1, size, List.of()),
        Run.named(Run.Source.WORKSTATION, identity, false, env));
  }
}
