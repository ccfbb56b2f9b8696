package dev.slipway.init.binding;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.topology.Gpus;
import java.util.BitSet;
import java.util.List;

/** Finds the physical GPU behind an entry of a mask, and so the CPUs that are near it. */
final class GpuPlaces {
  private final GpuMasks masks;
  private final Gpus gpus;
  private final List<String> stepGpus;

  GpuPlaces(GpuMasks masks, Gpus gpus, Environment env) {
    this.masks = masks;
    this.gpus = gpus;
    boolean known = env.has("SLURM_STEP_GPUS") && masks.inherited() && !gpus.onlyPermitted();
    stepGpus = known ? List.of(env.text("SLURM_STEP_GPUS").split(",", -1)) : List.of();
  }

  /** The GPU's position among those that a mask counts, or -1. */
  private int index(int position) {
    String entry = masks.onNode(position);
    int tile = entry.indexOf('.');
    long number = Numbers.orNone(tile < 0 ? entry : entry.substring(0, tile));
    if (number < 0) {
      return named(entry);
    }
    // Under device cgroups a mask counts from 0, while SLURM_STEP_GPUS holds the node's numbers.
    if (number < stepGpus.size() && !stepGpus.containsAll(masks.entries())) {
      number = Numbers.orNone(stepGpus.get((int) number));
    }
    return number < gpus.all().size() ? (int) number : -1;
  }

  /** Where the task's first GPU is on the node, or -1 if a device cgroup could be hiding that. */
  int firstOnNode() {
    boolean certain =
        gpus.onlyPermitted()
            || stepGpus.size() == masks.entries().size()
            || named(masks.onNode(0)) >= 0;
    int index = certain ? index(0) : -1;
    for (int i = 0; index >= 0 && i < gpus.onNode().size(); i++) {
      if (gpus.onNode().get(i).pciAddress().equals(gpus.all().get(index).pciAddress())) {
        return i;
      }
    }
    return -1;
  }

  /** A UUID may be cut short, and older drivers call an instance MIG-GPU-uuid/1/0. */
  private int named(String entry) {
    String wanted = entry.startsWith("MIG-GPU-") ? entry.substring(4).split("/", -1)[0] : entry;
    for (int i = 0; i < gpus.all().size(); i++) {
      for (String name : gpus.all().get(i).names()) {
        if (name.startsWith(wanted)) {
          return i;
        }
      }
    }
    return -1;
  }

  /** A name that means the same outside the task's device cgroup, or else the mask's entry. */
  String uuid(int position) {
    String entry = masks.onNode(position);
    int index = entry.startsWith("MIG-") ? -1 : index(position);
    List<String> names = index < 0 ? List.of() : gpus.all().get(index).names();
    return names.isEmpty() ? entry : names.get(names.size() - 1);
  }

  BitSet near(List<Integer> positions) {
    BitSet near = new BitSet();
    for (int position : positions) {
      int index = index(position);
      if (index >= 0) {
        near.or(gpus.all().get(index).near());
      }
    }
    return near;
  }
}
