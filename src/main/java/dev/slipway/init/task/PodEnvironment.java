package dev.slipway.init.task;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.rendezvous.Addresses;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How the variables of a task differ under {@code --pod}. */
final class PodEnvironment {
  private static final String CUDA = "CUDA_VISIBLE_DEVICES";

  private PodEnvironment() {}

  /**
   * What comes before the job's own variables. The login's home and temporary folders are not
   * there.
   */
  static Environment base(Environment env, String loginHome, String hostName) {
    Map<String, String> set = new LinkedHashMap<>();
    set.put("SLIPWAY_NODE_IP", Addresses.ofThisNode(hostName));
    if (!env.has("HOME") || env.text("HOME").equals(loginHome)) {
      set.put(
          "HOME",
          isUsable(new File("/root")) || !isUsable(new File("/tmp/home")) ? "/root" : "/tmp/home");
    }
    return env.without(List.of("XDG_"), List.of("TMPDIR", "TMP", "TEMP")).with(set, List.of());
  }

  private static boolean isUsable(File home) {
    return home.mkdir() || home.canWrite();
  }

  /** A Pod sees only its own GPUs, so the numbers in its mask count among those that Slurm gave. */
  static Environment withOwnGpus(Environment slurms, Environment jobs, Environment env) {
    if (jobs.exact(CUDA) == null) {
      return env;
    }
    List<String> given = slurms.has(CUDA) ? List.of(slurms.text(CUDA).split(",", -1)) : List.of();
    List<String> chosen = new ArrayList<>();
    for (String entry : env.text(CUDA).split(",", -1)) {
      long number = Numbers.orNone(entry.trim());
      if (entry.equals("all")) {
        chosen.addAll(given);
      } else if (number < 0 || number >= given.size()) {
        break; // as CUDA does
      } else {
        chosen.add(given.get((int) number));
      }
    }
    return env.with(Map.of(CUDA, String.join(",", chosen)), List.of());
  }

  /** Takes back those of the init's variables that the job has set itself. */
  static void yieldTo(Environment jobs, Map<String, String> derived) {
    for (String name : new ArrayList<>(derived.keySet())) {
      if (jobs.exact(name) != null && !name.equals(CUDA)) {
        derived.remove(name);
      }
    }
  }
}
