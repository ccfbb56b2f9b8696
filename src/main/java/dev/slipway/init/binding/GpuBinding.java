package dev.slipway.init.binding;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.ranks.Task;
import dev.slipway.init.topology.Gpu;
import dev.slipway.init.topology.Gpus;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shares the GPUs that a task sees among the tasks of its node. */
final class GpuBinding {
  private final Policy policy;
  private final Task task;
  private final Environment env;
  private final Gpus gpus;
  private final GpuMasks masks;
  private final GpuPlaces places;
  private final int visible;
  private final List<Integer> own;

  GpuBinding(Policy policy, Task task, Environment env, Gpus gpus, List<String> warnings) {
    this.policy = policy;
    this.task = task;
    this.env = env;
    this.gpus = gpus;
    masks = new GpuMasks(env, gpus);
    places = new GpuPlaces(masks, gpus, env);
    visible = masks.entries().size();
    own = positions(task.localRank(), warnings);
    if (hiddenFromPeers()) {
      warnings.add(
          "Slurm hides the other tasks' GPUs from this one, so NCCL cannot reach its peers on this node;"
              + " ask for gpusPerNode in place of gpusPerTask, or give srun --gpu-bind=none (srunArgs)");
    }
    if (!narrows() && masks.cancelOut()) {
      warnings.add(
          "ROCR_VISIBLE_DEVICES renumbers the GPUs from 0, so the same list in CUDA_VISIBLE_DEVICES or"
              + " HIP_VISIBLE_DEVICES loses GPUs, or leaves none; give --gpus all (binding.gpus), which corrects it");
    }
  }

  /** Under device cgroups, each task's own mask counts from 0. */
  private boolean hiddenFromPeers() {
    return hasGpusToItself()
        && masks.entries().get(0).equals("0")
        && (task.localRank() > 0 || gpus.all().size() < gpus.onNode().size());
  }

  private boolean hasGpusToItself() {
    return task.localSize() > 1 && visible > 0 && maskIsOwn();
  }

  /**
   * A later step of one task would be given the first task's GPUs. So it must ask for those of all
   * the node's tasks, and be masked to this one's.
   */
  TaskBinding.@Nullable Visitor visitor() {
    if (!hasGpusToItself()) {
      return null;
    }
    int all = visible * task.localSize();
    List<Integer> positions = new ArrayList<>();
    for (int position : own) {
      positions.add(task.localRank() * visible + position);
    }
    Map<String, String> set =
        hiddenFromPeers() ? masks.widenedTo(all).narrowTo(positions) : masks.narrowTo(own);
    if (!own.isEmpty() && uuids().get(0).contains("-") && gpus.are(Gpu.Vendor.NVIDIA)) {
      set.put("CUDA_VISIBLE_DEVICES", String.join(",", uuids()));
    }
    return new TaskBinding.Visitor(all, set);
  }

  private List<Integer> positions(int localRank, List<String> warnings) {
    if (policy.kind() == Policy.Kind.COUNT) {
      return policy.slice(localRank, visible, warnings);
    }
    if (policy.kind() != Policy.Kind.AUTO || visible == 0 || maskIsOwn()) {
      return range(0, visible);
    }
    if (localRank >= visible) {
      warnings.add(
          "GPUs are oversubscribed: "
              + task.localSize()
              + " tasks on this node share the "
              + visible
              + " that this one sees");
    }
    int share = Math.max(1, visible / task.localSize());
    return range(localRank * share % visible, share);
  }

  /** Whether Slurm has given each task a mask of its own. */
  private boolean maskIsOwn() {
    String bind = env.text("SLURM_GPU_BIND");
    String tres = env.text("SLURM_TRES_BIND");
    if (!masks.inherited() || bind.endsWith("none") || tres.endsWith("none")) {
      return false;
    }
    String perTask = env.text("SLURM_GPUS_PER_TASK");
    return Numbers.orNone(perTask.substring(perTask.lastIndexOf(':') + 1)) == visible
        || (!bind.isEmpty() && Numbers.orNone(env.text("SLURM_GPUS_ON_NODE")) != visible)
        || tres.contains("per_task:" + visible);
  }

  private static List<Integer> range(int first, int count) {
    List<Integer> positions = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      positions.add(first + i);
    }
    return positions;
  }

  private boolean narrows() {
    return policy.kind() == Policy.Kind.COUNT || (policy.kind() == Policy.Kind.ALL && visible > 0);
  }

  List<String> entries() {
    List<String> entries = new ArrayList<>();
    for (int position : own) {
      entries.add(masks.entries().get(position));
    }
    return entries;
  }

  List<String> uuids() {
    List<String> uuids = new ArrayList<>();
    for (int position : own) {
      uuids.add(places.uuid(position));
    }
    return uuids;
  }

  /** The positions of the task's GPUs among those that the workload will see. */
  List<Integer> devices() {
    return narrows() ? range(0, own.size()) : own;
  }

  int seenByWorkload() {
    return narrows() ? own.size() : visible;
  }

  Map<String, String> variables() {
    Map<String, String> set = narrows() ? masks.narrowTo(own) : new LinkedHashMap<>();
    // Our numbers follow the PCI order. An inherited mask keeps the meaning that it had.
    if (policy.kind() != Policy.Kind.SKIP
        && gpus.are(Gpu.Vendor.NVIDIA)
        && !masks.inherited()
        && !env.has("CUDA_DEVICE_ORDER")) {
      set.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    }
    return set;
  }

  BitSet near() {
    return places.near(own);
  }

  /**
   * The CPUs near each of these local ranks' GPUs. All of them must arrive at the same list, or
   * their cores would overlap, so a mask that may be this task's alone cannot go into it.
   */
  Claims claims(List<Integer> peers) {
    boolean peersUnknown = peers.size() > 1 && (visible <= 1 || maskIsOwn());
    if (peersUnknown
        && visible > 0
        && peers.size() == task.localSize()
        && gpus.onNode().size() == visible * peers.size()) {
      return claimsByGpu();
    }
    List<BitSet> near = new ArrayList<>();
    for (int peer : peers) {
      near.add(peersUnknown ? new BitSet() : places.near(positions(peer, new ArrayList<>())));
    }
    return new Claims(near, peers.indexOf(task.localRank()));
  }

  /**
   * The node has just enough GPUs to go round, so the cores are dealt to the GPUs. A task that
   * cannot be sure which it has takes Slurm's usual order.
   */
  private Claims claimsByGpu() {
    List<BitSet> near = new ArrayList<>();
    for (int i = 0; i < gpus.onNode().size(); i++) {
      if (i % visible == 0) {
        near.add(new BitSet());
      }
      near.get(i / visible).or(gpus.onNode().get(i).near());
    }
    int first = maskIsOwn() ? places.firstOnNode() : -1;
    return new Claims(near, first < 0 ? task.localRank() : first / visible);
  }
}
