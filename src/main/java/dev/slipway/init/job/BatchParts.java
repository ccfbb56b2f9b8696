package dev.slipway.init.job;

import dev.slipway.attempt.Next;
import dev.slipway.init.input.Environment;
import dev.slipway.shell.Shell;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The commands that run one function of the batch script: the work that only a shell can do. The
 * functions are in src/main/resources/dev/slipway/batch.
 */
record BatchParts(BatchStart job) {
  /** Runs {@code setup}, and then becomes the user's script or the tasks' srun. */
  List<String> launch(Next.Begin attempt, boolean restarted) {
    List<String> check =
        job.settings().nodeCheck().isEmpty()
            ? List.of()
            : List.of(
                "job-check",
                job.directory().records(),
                String.valueOf(job.restarts()),
                String.valueOf(attempt.number()),
                attempt.nodes());
    return part(
        "launch", settings(attempt, restarted) + array("node_check", check), job.arguments());
  }

  List<String> removeScratch(Next.Begin attempt) {
    return part("remove_scratch", settings(attempt, false), List.of());
  }

  /**
   * What {@code setup} and the workload are to see. With spares, that is only the attempt's nodes.
   */
  Environment environment(Next.Begin attempt) {
    Map<String, String> set = new LinkedHashMap<>();
    set.put("SLIPWAY_ATTEMPT", String.valueOf(attempt.number()));
    set.put("SLIPWAY_DONE", job.attempt(attempt.number()) + "/" + AttemptRecords.DONE);
    if (attempt.number() > 0) {
      set.put("SLURM_RESTART_COUNT", String.valueOf(attempt.number()));
    }
    if (attempt.nodes().isEmpty()) {
      return job.env().with(set, List.of());
    }
    put(set, attempt.nodes(), "SLURM_JOB_NODELIST", "SLURM_NODELIST");
    put(set, String.valueOf(job.settings().nodes()), "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
    put(set, String.valueOf(job.settings().tasks()), "SLURM_NTASKS", "SLURM_NPROCS");
    return job.env().with(set, List.of("SLURM_TASKS_PER_NODE"));
  }

  List<String> checkNode() {
    List<String> arguments = new ArrayList<>(job.settings().nodeCheck());
    arguments.add(0, String.valueOf(job.settings().nodeCheckSeconds()));
    return part("check_node", "", arguments);
  }

  List<String> endLeftovers() {
    return part("end_leftovers", "", List.of(job.env().text("SLURM_JOB_ID")));
  }

  /** A step on that node which watches this one. */
  List<String> sentinel(String node) {
    List<String> watch = part("watch_heartbeat", "", List.of(job.node()));
    return part("with_heartbeat", "", SlurmCommands.step(List.of(node), watch));
  }

  private String settings(Next.Begin attempt, boolean restarted) {
    List<String> options = new ArrayList<>();
    if (!attempt.nodes().isEmpty()) {
      options.add("--nodes=" + job.settings().nodes());
      options.add("--ntasks=" + job.settings().tasks());
      options.add("--nodelist=" + attempt.nodes());
    }
    if (restarted) {
      // The step of a dead node may not have given back what it had.
      options.add("--overlap");
    }
    return ("attempt=" + Shell.quote(job.attempt(attempt.number())))
        + (" logs=" + Shell.quote(job.logs(attempt.number())))
        + (" attempt_nodes=" + Shell.quote(attempt.nodes()))
        + array("step_args", options);
  }

  private static String array(String name, List<String> values) {
    return " " + name + "=(" + Shell.words(values) + ")";
  }

  private List<String> part(String function, String settings, List<String> arguments) {
    String text = "slipway_part=" + function + " " + settings + "; . \"$0\"";
    List<String> words = new ArrayList<>(List.of("/bin/bash", "-c", text, job.directory().batch()));
    words.addAll(arguments);
    return words;
  }

  private static void put(Map<String, String> set, String value, String name, String alias) {
    set.put(name, value);
    set.put(alias, value);
  }
}
