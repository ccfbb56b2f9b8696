package dev.slipway.init.binding;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.topology.Gpu;
import dev.slipway.init.topology.Gpus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The GPUs that a task sees, and the variables that narrow them. Entries are opaque text.
 *
 * <p>ROCR_VISIBLE_DEVICES filters first and renumbers from 0; HIP then applies HIP_VISIBLE_DEVICES,
 * or else CUDA_VISIBLE_DEVICES. Slurm may write one list to all of them, whoever made the GPUs.
 */
final class GpuMasks {
  private static final String CUDA = "CUDA_VISIBLE_DEVICES";
  private static final String ORDINAL = "GPU_DEVICE_ORDINAL";
  private static final String HIP = "HIP_VISIBLE_DEVICES";
  private static final String ROCR = "ROCR_VISIBLE_DEVICES";
  private static final String ZE = "ZE_AFFINITY_MASK";

  private final Environment env;
  private final Gpus gpus;
  private final String source;
  private final List<String> entries = new ArrayList<>();

  GpuMasks(Environment env, Gpus gpus) {
    this.env = env;
    this.gpus = gpus;
    source = findSource();
    if (source.isEmpty()) {
      for (int i = 0; i < gpus.all().size(); i++) {
        entries.add(Integer.toString(i));
      }
    } else {
      entries.addAll(read(source));
    }
  }

  private String findSource() {
    if (gpus.are(Gpu.Vendor.INTEL) && env.has(ZE)) {
      return ZE;
    }
    String upper = env.exact(HIP) != null && !gpus.are(Gpu.Vendor.NVIDIA) ? HIP : CUDA;
    if (gpus.are(Gpu.Vendor.AMD) && env.has(ROCR) && env.text(ROCR).equals(env.text(upper))) {
      return ROCR;
    }
    for (String name : List.of(upper, ROCR, ZE, ORDINAL)) {
      if (env.exact(name) != null && (env.has(name) || !name.equals(ZE))) {
        return name;
      }
    }
    return "";
  }

  private List<String> read(String name) {
    List<String> found = new ArrayList<>();
    String text = env.text(name);
    for (String entry : text.split(",", -1)) {
      if (text.isBlank() || List.of("-1", "NoDevFiles", "none", "void").contains(entry.trim())) {
        break; // as CUDA does at an entry that names no GPU
      }
      if (entry.isBlank()) {
        throw InitFailure.of(name, text, "one of its entries is empty");
      }
      found.add(entry.trim());
    }
    return found;
  }

  List<String> entries() {
    return entries;
  }

  boolean inherited() {
    return !source.isEmpty();
  }

  /** Whether ROCm's two layers hold one list, of which the upper then names GPUs that are gone. */
  boolean cancelOut() {
    String upper = env.exact(HIP) != null ? HIP : CUDA;
    if (!gpus.are(Gpu.Vendor.AMD) || !env.has(ROCR) || !env.text(ROCR).equals(env.text(upper))) {
      return false;
    }
    for (String entry : entries) {
      if (Numbers.orNone(entry) >= entries.size()) {
        return true;
      }
    }
    return false;
  }

  /** The masks of a task that Slurm has given so many GPUs, counted from 0. */
  GpuMasks widenedTo(int count) {
    Map<String, String> wide = new LinkedHashMap<>();
    for (String name : List.of(CUDA, ORDINAL, HIP, ROCR, ZE)) {
      if (env.has(name)) {
        wide.put(name, firstNumbers(count));
      }
    }
    return new GpuMasks(env.with(wide, List.of()), gpus);
  }

  private static String firstNumbers(int count) {
    List<String> numbers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      numbers.add(Integer.toString(i));
    }
    return String.join(",", numbers);
  }

  /** What the node calls the GPU at a position, seen through both of ROCm's layers. */
  String onNode(int position) {
    String entry = entries.get(position);
    boolean upper = source.equals(HIP) || source.equals(CUDA);
    if (upper && !gpus.are(Gpu.Vendor.NVIDIA) && !env.text(ROCR).equals(env.text(source))) {
      List<String> lower = read(ROCR);
      long index = Numbers.orNone(entry);
      return index >= 0 && index < lower.size() ? lower.get((int) index) : entry;
    }
    return entry;
  }

  /** The variables that leave only the GPUs at these positions, narrowing at one layer. */
  Map<String, String> narrowTo(List<Integer> positions) {
    Map<String, String> set = new LinkedHashMap<>();
    String upper = pick(entries, positions);
    if (source.equals(ROCR) || (!inherited() && gpus.are(Gpu.Vendor.AMD))) {
      set.put(ROCR, upper);
      upper = firstNumbers(positions.size());
    } else if (positions.isEmpty() && env.has(ROCR)) {
      set.put(ROCR, "");
    }
    set.put(CUDA, upper);
    set.put(ORDINAL, upper);
    if (env.exact(HIP) != null) {
      set.put(HIP, upper);
    }
    if (env.has(ZE) || gpus.are(Gpu.Vendor.INTEL)) {
      set.put(ZE, pick(read(ZE).size() == entries.size() ? read(ZE) : entries, positions));
    }
    return set;
  }

  private static String pick(List<String> from, List<Integer> positions) {
    List<String> picked = new ArrayList<>();
    for (int position : positions) {
      picked.add(from.get(position));
    }
    return String.join(",", picked);
  }
}
