package dev.slipway.init.task;

import dev.slipway.init.binding.TaskBinding;
import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Options;
import dev.slipway.init.ranks.Ranks;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.rendezvous.Endpoint;
import dev.slipway.launch.PackSettings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * One of the places in which a node runs a packed array's elements. It has what the one task of an
 * unpacked element would have.
 *
 * @param cpus empty where it keeps the worker's
 */
public record Slot(Environment env, BitSet cpus) {
  /** The environment is the worker's, which is a task of the allocation's step. */
  public static Slot of(Environment worker, PackSettings pack, int number) {
    String node = worker.text("SLURMD_NODENAME");
    List<String> unsaid = new ArrayList<>();
    Options placed = options(pack.binding(), number, pack.slots());
    TaskBinding binding =
        TaskBinding.of(placed, Ranks.of(placed, worker, node, 0, unsaid), worker, unsaid);
    Task alone = Ranks.of(options(List.of(), 0, 1), worker, node, 0, unsaid);
    Map<String, String> set = Variables.ranks(alone, 0, 0);
    int port = worker.number("MASTER_PORT", 1, Endpoint.MAX_PORT) + number;
    set.putAll(
        Variables.coordinator(
            new Endpoint("127.0.0.1", port > Endpoint.MAX_PORT ? port - pack.slots() : port)));
    set.putAll(binding.variables());
    put(set, "0", "PROCID LOCALID NODEID GTIDS");
    put(set, "1", "NTASKS NPROCS NNODES JOB_NUM_NODES TASKS_PER_NODE");
    put(set, "1", "STEP_NUM_TASKS STEP_NUM_NODES STEP_TASKS_PER_NODE");
    put(set, node, "NODELIST JOB_NODELIST STEP_NODELIST");
    put(set, String.valueOf(pack.cpus()), "CPUS_PER_TASK");
    set.put(Derived.VARIABLE, Derived.of(worker, set));
    return new Slot(
        worker.with(set, List.of("SLIPWAY_DONE", "SLURM_RESTART_COUNT", "SLURM_ARRAY_TASK_STEP")),
        binding.narrowsCpus() ? binding.cpus() : new BitSet());
  }

  private static Options options(List<String> binding, int number, int slots) {
    List<String> words = new ArrayList<>(binding);
    words.addAll(List.of("--local-id=" + number, "--local-size=" + slots));
    return new Options(words, "/");
  }

  private static void put(Map<String, String> set, String value, String names) {
    for (String name : names.split(" ", -1)) {
      set.put("SLURM_" + name, value);
    }
  }
}
