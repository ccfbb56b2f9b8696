package dev.slipway.init.job;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Numbers;
import dev.slipway.launch.JobSettings;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.LogNames;
import dev.slipway.slurm.HostList;
import dev.slipway.slurm.TaskCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One start of a run's batch script, as Slurm and the launch file describe it.
 *
 * @param env the batch script's
 * @param stdout where Slurm sends the job's output
 * @param stderr the job's log
 * @param arguments for a user's script
 */
public record BatchStart(
    JobDirectory directory,
    JobSettings settings,
    Environment env,
    String workdir,
    String stdout,
    String stderr,
    List<String> arguments) {

  BatchStart with(String variable, String value) {
    Environment other = env.with(Map.of(variable, value), List.of());
    return new BatchStart(directory, settings, other, workdir, stdout, stderr, arguments);
  }

  /** The same start, as that of the run whose allocation it is in. */
  BatchStart as(String key) {
    JobDirectory other = new JobDirectory(directory.stateDir(), key);
    return new BatchStart(other, settings, env, workdir, stdout, stderr, arguments);
  }

  /** As scancel and scontrol take it. */
  String jobId() {
    String array = env.text("SLURM_ARRAY_JOB_ID");
    return index() == null || array.isEmpty() ? env.text("SLURM_JOB_ID") : array + "_" + index();
  }

  /** Null unless the job is an element of an array. */
  @Nullable String index() {
    return env.has("SLURM_ARRAY_TASK_ID") ? env.text("SLURM_ARRAY_TASK_ID") : null;
  }

  String element() {
    return requireNonNullElse(index(), "job");
  }

  /** How often Slurm has requeued the job. */
  int restarts() {
    return (int) Math.max(0, Numbers.orNone(env.text("SLURM_RESTART_COUNT")));
  }

  String node() {
    return env.text("SLURMD_NODENAME");
  }

  String nodeList() {
    return env.text("SLURM_JOB_NODELIST");
  }

  /** The nodes of an attempt that has these, where nothing stands for all. */
  List<String> nodesOf(String attemptNodes) {
    return HostList.orNone(attemptNodes.isEmpty() ? nodeList() : attemptNodes);
  }

  /** How srun lays the tasks out over so many nodes, or nothing unless that is in blocks. */
  List<Integer> tasksPerNode(int nodes) {
    List<Integer> counts = new ArrayList<>();
    if (env.has("SLURM_DISTRIBUTION") && !env.text("SLURM_DISTRIBUTION").startsWith("block")) {
      return counts;
    }
    if (settings.tasks() == 0) {
      counts = TaskCounts.parse(env.text("SLURM_TASKS_PER_NODE"));
      return counts.size() == nodes ? counts : List.of();
    }
    for (int node = 0; node < nodes; node++) {
      counts.add((settings.tasks() + nodes - 1 - node) / nodes);
    }
    return counts;
  }

  /** Slurm tells a job its total only if it asked for one. A kept allocation counts its own. */
  long gpus() {
    if (settings.kept() != null) {
      return 0;
    }
    long total = count("SLURM_GPUS");
    long byTask = count("SLURM_GPUS_PER_TASK") * count("SLURM_NTASKS");
    long byNode = count("SLURM_GPUS_ON_NODE") * count("SLURM_JOB_NUM_NODES");
    return total > 0 ? total : byTask > 0 ? byTask : byNode;
  }

  /** The sum of a list such as {@code a100:2,v100:1}, or a plain number. Anything else is 0. */
  private long count(String variable) {
    long sum = 0;
    for (String item : env.text(variable).split(",", -1)) {
      long number = Numbers.orNone(item.substring(item.lastIndexOf(':') + 1));
      if (number < 0) {
        return 0;
      }
      sum += number;
    }
    return sum;
  }

  String attemptName(int number) {
    return element() + "." + number;
  }

  /** The directory of an attempt's records. */
  String attempt(String name) {
    return directory.records() + "/attempts/" + name;
  }

  String attempt(int number) {
    return attempt(attemptName(number));
  }

  /** The folder of an attempt's tasks' logs. */
  String logs(int number) {
    return directory.logs()
        + "/"
        + (settings.packing() == null
            ? LogNames.ofAttempt(index(), number)
            : LogNames.ofAllocation(Integer.parseInt(element()), number));
  }
}
