package dev.slipway.init.task;

import dev.slipway.init.input.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * SLIPWAY_DERIVED: a Slurm job's id, and what an init set there that another init would take for
 * the user's choice. A job that a task submits inherits those, and must work out its own. The
 * variable also marks a workload's processes, for the batch script to find what is left of them.
 */
final class Derived {
  static final String VARIABLE = "SLIPWAY_DERIVED";

  private static final List<String> PRESETS =
      List.of(
          "MASTER_ADDR",
          "MASTER_PORT",
          "OMP_NUM_THREADS",
          "MKL_NUM_THREADS",
          "OPENBLAS_NUM_THREADS",
          "GLOO_SOCKET_IFNAME",
          "NCCL_SOCKET_IFNAME",
          "SLIPWAY_ATTEMPT");

  private Derived() {}

  /** The value for a process that gets these variables on top of that environment. */
  static String of(Environment env, Map<String, String> set) {
    StringBuilder value = new StringBuilder(env.text("SLURM_JOB_ID"));
    for (String name : PRESETS) {
      String given = name.equals("SLIPWAY_ATTEMPT") ? env.exact(name) : set.get(name);
      if (given != null) {
        value.append(' ').append(name).append('=').append(given);
      }
    }
    return value.toString();
  }

  /** Leaves out what an init derived for another job, unless somebody has changed it since. */
  static Environment withoutAnotherJobs(Environment env) {
    List<String> words = List.of(env.text(VARIABLE).split(" ", -1));
    if (!env.has(VARIABLE) || words.get(0).equals(env.text("SLURM_JOB_ID"))) {
      return env;
    }
    List<String> stale = new ArrayList<>(List.of(VARIABLE));
    for (String name : PRESETS) {
      if (words.contains(name + "=" + env.text(name))) {
        stale.add(name);
      }
    }
    return env.with(Map.of(), stale);
  }
}
