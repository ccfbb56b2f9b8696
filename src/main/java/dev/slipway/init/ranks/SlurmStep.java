package dev.slipway.init.ranks;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.slurm.HostList;
import dev.slipway.slurm.TaskCounts;
import java.util.List;

/** A task of srun. Only the step's own variables count: the job's describe the allocation. */
final class SlurmStep {

  private static final String TASKS = "SLURM_STEP_NUM_TASKS";
  private static final String NODES = "SLURM_STEP_NUM_NODES";
  private static final String HOSTS = "SLURM_STEP_NODELIST";
  private static final String COUNTS = "SLURM_STEP_TASKS_PER_NODE";

  private SlurmStep() {}

  static Task task(Environment env) {
    int tasks = env.number(TASKS, 1, Layout.MAX_TASKS);
    List<String> hosts = hosts(env);
    if (env.has(NODES) && env.number(NODES, 1, HostList.LIMIT) != hosts.size()) {
      throw InitFailure.of(NODES, env.text(NODES), "it contradicts " + describe(env, hosts));
    }
    Layout layout = new Layout(counts(env, hosts), hosts);
    if (layout.tasks() != tasks) {
      throw InitFailure.of(
          COUNTS, env.text(COUNTS), "it does not add up to " + TASKS + " \"" + tasks + "\"");
    }
    int node = env.number("SLURM_NODEID", 0, layout.nodes() - 1);
    return new Task(
        env.number("SLURM_PROCID", 0, tasks - 1),
        env.number("SLURM_LOCALID", 0, layout.tasksOn(node) - 1),
        node,
        hosts.get(node),
        layout,
        run(env));
  }

  private static List<String> hosts(Environment env) {
    try {
      return HostList.parse(env.required(HOSTS));
    } catch (IllegalArgumentException e) {
      throw new InitFailure(HOSTS, e);
    }
  }

  private static String describe(Environment env, List<String> hosts) {
    return InitFailure.of(HOSTS, env.text(HOSTS), hosts.size() + " in all").getMessage();
  }

  private static int[] counts(Environment env, List<String> hosts) {
    String text = env.required(COUNTS);
    List<Integer> each = TaskCounts.parse(text);
    if (each.isEmpty()) {
      throw InitFailure.of(COUNTS, text, "expected task counts such as 3(x2),2,1");
    }
    if (each.size() != hosts.size()) {
      throw InitFailure.of(COUNTS, text, "its number of nodes contradicts " + describe(env, hosts));
    }
    int[] counts = new int[each.size()];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = each.get(i);
    }
    return counts;
  }

  private static Run run(Environment env) {
    long job = id(env, "SLURM_JOB_ID");
    long step = Math.max(0, id(env, "SLURM_STEP_ID"));
    int attempt = Run.attempt(env);
    // Clusters may share a file system. Nothing of srun's own can be part of the key, since each
    // component of a heterogeneous step has another port.
    String cluster = Integer.toHexString(env.text("SLURM_CLUSTER_NAME").hashCode());
    String key = Math.max(0, job) + "." + step + "." + attempt + "." + cluster;
    return new Run(
        Run.Source.SLURM, key, job >= 0, job * 101 + step * 2039 + attempt * 4513L, job, attempt);
  }

  private static long id(Environment env, String name) {
    long id = Numbers.orNone(env.text(name));
    if (id < 0 && env.has(name)) {
      throw InitFailure.of(name, env.text(name), "expected a number");
    }
    return id;
  }
}
