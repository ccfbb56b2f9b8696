package dev.slipway.init.binding;

import dev.slipway.init.input.Environment;
import dev.slipway.init.ranks.Run;
import dev.slipway.init.ranks.Task;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What Slurm's SLURM_CPU_BIND variables say about who else has this task's CPUs. */
final class SlurmCpuMask {
  private SlurmCpuMask() {}

  /** The local ranks that were given the same CPUs as this task, itself among them. */
  static List<Integer> sharers(Task task, Environment env, BitSet allowed) {
    String bind =
        env.has("SLURM_CPU_BIND_TYPE")
            ? env.text("SLURM_CPU_BIND_TYPE") + env.text("SLURM_CPU_BIND_LIST")
            : env.text("SLURM_CPU_BIND");
    if (task.run().source() != Run.Source.SLURM) {
      bind = ""; // they describe a step that this task is only a part of
    }
    int colon = bind.indexOf(':');
    List<String> words = List.of((colon < 0 ? bind : bind.substring(0, colon)).split(",", -1));
    String[] entries = bind.substring(colon + 1).split(",", -1);
    if (colon < 0
        && (words.contains("cores") || words.contains("threads") || words.contains("rank"))) {
      return List.of(task.localRank());
    }
    String own = entries[task.localRank() % entries.length];
    boolean listed = colon >= 0 && (!words.contains("mask_cpu") || covers(own, allowed));
    List<Integer> sharers = new ArrayList<>();
    for (int peer = 0; peer < task.localSize(); peer++) {
      if (!listed || entries[peer % entries.length].equalsIgnoreCase(own)) {
        sharers.add(peer);
      }
    }
    return sharers;
  }

  /** If a task may run outside its mask, then the mask was never applied. */
  private static boolean covers(String mask, BitSet allowed) {
    for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
      int at = mask.length() - 1 - cpu / 4;
      int digit = at < 0 ? -1 : Character.digit(mask.charAt(at), 16);
      if (digit < 0 || (digit >> (cpu % 4) & 1) == 0) {
        return false;
      }
    }
    return true;
  }
}
