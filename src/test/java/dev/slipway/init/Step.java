package dev.slipway.init;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Options;
import dev.slipway.init.ranks.Ranks;
import dev.slipway.init.ranks.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The variables that srun gives the tasks of a step. Each step is of a job of its own. */
public final class Step {
  private static final Random JOBS = new Random();

  private final String job = Integer.toString(1 + JOBS.nextInt(60_000_000));
  private final String hosts;
  private final int[] nodeOfRank;

  /** {@code nodeOfRank} says where each rank runs. */
  public Step(String hosts, int... nodeOfRank) {
    this.hosts = hosts;
    this.nodeOfRank = nodeOfRank.clone();
  }

  public static Step onOneNode(int tasks) {
    return new Step("localhost", new int[tasks]);
  }

  public int size() {
    return nodeOfRank.length;
  }

  /** A rank's variables, with more given as NAME=value; a bare NAME removes one. */
  public Map<String, String> variables(int rank, String... changes) {
    int[] counts = new int[Arrays.stream(nodeOfRank).max().orElseThrow() + 1];
    Arrays.stream(nodeOfRank).forEach(node -> counts[node]++);
    Map<String, String> env = new TreeMap<>();
    env.put("SLURM_JOB_ID", job);
    env.put("SLURM_STEP_ID", "0");
    env.put("SLURM_STEP_NODELIST", hosts);
    env.put("SLURM_STEP_NUM_NODES", "" + counts.length);
    env.put("SLURM_STEP_NUM_TASKS", "" + size());
    env.put(
        "SLURM_STEP_TASKS_PER_NODE",
        Arrays.stream(counts).mapToObj(String::valueOf).collect(Collectors.joining(",")));
    env.put("SLURM_PROCID", "" + rank);
    env.put("SLURM_NODEID", "" + nodeOfRank[rank]);
    env.put(
        "SLURM_LOCALID",
        "" + Arrays.stream(nodeOfRank, 0, rank).filter(node -> node == nodeOfRank[rank]).count());
    return changed(env, changes);
  }

  public static Map<String, String> changed(Map<String, String> variables, String... changes) {
    Map<String, String> env = new TreeMap<>(variables);
    for (String change : changes) {
      String[] parts = change.split("=", 2);
      env.compute(parts[0], (name, old) -> parts.length == 2 ? parts[1] : null);
    }
    return env;
  }

  public Environment environment(int rank, String... changes) {
    return new Environment(
        variables(rank, changes).entrySet().stream().map(String::valueOf).toList());
  }

  public Task task(int rank) {
    return Ranks.of(new Options(List.of(), "/"), environment(rank), "host", 0, new ArrayList<>());
  }
}
