package dev.slipway.init.binding;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Options;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.topology.GpuSearch;
import dev.slipway.init.topology.Processors;
import java.io.File;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a task will run on.
 *
 * @param narrowsCpus whether {@code cpus} is less than the task was given
 * @param gpus the entries that it should use
 * @param gpuUuids the same GPUs, as the node knows them
 * @param localRank the value for LOCAL_RANK
 * @param visitor null where any step on the node sees what this task sees
 */
public record TaskBinding(
    BitSet cpus,
    boolean narrowsCpus,
    List<String> gpus,
    List<String> gpuUuids,
    int localRank,
    Map<String, String> variables,
    @Nullable Visitor visitor) {
  /** How many GPUs a step beside the task must ask for, and the masks that leave it the task's. */
  public record Visitor(int gpus, Map<String, String> masks) {}

  public static TaskBinding of(Options options, Task task, Environment env, List<String> warnings) {
    Policy cpuPolicy = Policy.cpus(options.text("--cpus", "auto"));
    Policy gpuPolicy = Policy.gpus(options.text("--gpus", "auto"));
    File sysroot = options.directory("--sysroot");
    Processors processors = new Processors(sysroot);
    GpuBinding gpus =
        new GpuBinding(gpuPolicy, task, env, GpuSearch.find(sysroot, env, warnings), warnings);
    CpuBinding cpus = CpuBinding.of(cpuPolicy, task, env, processors, gpus, warnings);

    Map<String, String> variables = new LinkedHashMap<>(cpus.variables());
    variables.putAll(gpus.variables());
    List<String> devices = new ArrayList<>();
    for (int device : gpus.devices()) {
      devices.add(Integer.toString(device));
    }
    if (!devices.isEmpty()) {
      variables.put("SLIPWAY_DEVICE", devices.get(0));
      variables.put("JAX_LOCAL_DEVICE_IDS", String.join(",", devices));
    }
    return new TaskBinding(
        cpus.cpus(),
        !cpus.cpus().equals(processors.allowed()),
        gpus.entries(),
        gpus.uuids(),
        localRank(options.text("--local-rank", "task"), task, gpus, warnings),
        variables,
        gpus.visitor());
  }

  private static int localRank(String mode, Task task, GpuBinding gpus, List<String> warnings) {
    boolean device = mode.equalsIgnoreCase("device");
    if (!device && !mode.equalsIgnoreCase("task")) {
      throw InitFailure.of("--local-rank", mode, "expected task or device");
    }
    if (gpus.devices().isEmpty()) {
      return task.localRank();
    }
    if (device) {
      return gpus.devices().get(0);
    }
    if (task.localRank() >= gpus.seenByWorkload()) {
      warnings.add(
          "LOCAL_RANK "
              + task.localRank()
              + " is out of range for set_device, as this task sees "
              + gpus.seenByWorkload()
              + " GPU(s); use --local-rank device if the code calls that");
    }
    return task.localRank();
  }
}
