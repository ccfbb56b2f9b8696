package dev.slipway.init.ranks;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.Numbers;

/**
 * What the tasks that belong together have in common.
 *
 * @param key names them at the rendezvous; safe as a file name
 * @param unique whether no earlier run can have had this key
 * @param seed chooses their ports
 * @param jobId Slurm's, or -1
 * @param attempt how often the job has been requeued
 */
public record Run(Source source, String key, boolean unique, long seed, long jobId, int attempt) {
  /** What started the task. */
  public enum Source {
    SLURM,
    OPEN_MPI,
    INDEXED_JOB,
    WORKSTATION,
    NONE
  }

  /** A run that has no Slurm step. SLIPWAY_RUN_ID tells it from others of the same identity. */
  static Run named(Source source, String identity, boolean unique, Environment env) {
    long seed = 0xcbf29ce484222325L; // FNV-1a
    String text = identity + " " + env.text("SLIPWAY_RUN_ID") + " " + env.text("SLURM_JOB_ID");
    for (int i = 0; i < text.length(); i++) {
      seed = (seed ^ text.charAt(i)) * 0x100000001b3L;
    }
    return new Run(
        source,
        Long.toHexString(seed),
        unique || env.has("SLIPWAY_RUN_ID"),
        seed,
        Numbers.orNone(env.text("SLURM_JOB_ID")),
        attempt(env));
  }

  static int attempt(Environment env) {
    return env.has("SLURM_RESTART_COUNT") ? env.number("SLURM_RESTART_COUNT", 0, 1 << 30) : 0;
  }
}
