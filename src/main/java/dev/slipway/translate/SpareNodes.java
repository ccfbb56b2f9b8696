package dev.slipway.translate;

import dev.slipway.api.SlurmJobSpec;
import dev.slipway.slurm.SbatchOption;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a job with {@code restart.spareNodes} is allocated, and what of that an attempt uses.
 *
 * @param nodes those of an attempt
 * @param tasks an attempt's, over all of its nodes
 */
record SpareNodes(int nodes, int tasks, int spares) {
  /**
   * These count or name what the whole allocation has, so a spare would not stand in for any node.
   */
  private static final Set<String> OF_THE_WHOLE = Set.of("gpus", "ntasks-per-gpu", "nodefile");

  /** Null for a job that has none. */
  static @Nullable SpareNodes of(SlurmJobSpec spec, List<SbatchOption> effective) {
    if (spec.restart() == null || spec.restart().spares() == 0) {
      return null;
    }
    for (SbatchOption option : effective) {
      if (OF_THE_WHOLE.contains(option.name())) {
        throw new InvalidJob(
            "spec.restart.spareNodes: --"
                + option.name()
                + " does not go with spare nodes; ask for what each node or task needs");
      }
    }
    if (RequestOptions.valueOf(effective, "nodes") == null && count(effective, "ntasks", 1) > 1) {
      throw new InvalidJob("spec.restart.spareNodes: give nodes too, so that a spare has a size");
    }
    int nodes = count(effective, "nodes", 1);
    long tasks = (long) nodes * count(effective, "ntasks-per-node", 1);
    return new SpareNodes(
        nodes,
        count(effective, "ntasks", (int) Math.min(tasks, Integer.MAX_VALUE)),
        spec.restart().spares());
  }

  private static int count(List<SbatchOption> options, String name, int otherwise) {
    String value = RequestOptions.valueOf(options, name);
    if (value != null && !value.matches("[1-9][0-9]{0,8}")) {
      throw new InvalidJob(
          "spec.restart.spareNodes: --" + name + " must be one number, and is " + value);
    }
    return value == null ? otherwise : Integer.parseInt(value);
  }

  /** Each node has room for a full share of tasks, and one that dies does not end the job. */
  List<SbatchOption> options() {
    long perNode = (tasks + nodes - 1L) / nodes;
    return List.of(
        new SbatchOption("nodes", String.valueOf(nodes + spares)),
        new SbatchOption("ntasks", String.valueOf(perNode * (nodes + spares))),
        new SbatchOption("ntasks-per-node", String.valueOf(perNode)),
        new SbatchOption("no-kill", null));
  }
}
