package dev.slipway.init.job;

import dev.slipway.run.LogNames;

/**
 * The job's directory is the workload's to empty or remove. So Slurm writes the log of a command
 * among the records, and cannot open that of a script's next attempt unless the directory is there.
 */
final class DirectoryRepair {
  /** So much of the end of Slurm's log is shown, where a hard link cannot show it all. */
  private static final int COPIED_LOG_BYTES = 1 << 20;

  private DirectoryRepair() {}

  /** Puts back the attempt's folder for logs, and the link to Slurm's own. */
  static void restore(BatchStart job, Disk disk, int number) {
    BestEffort tries = new BestEffort(disk);
    String records = job.directory().records();
    boolean script = job.settings().script() != null;
    String name = LogNames.ofSlurm(job.index());
    String shown = job.directory().logs() + "/" + name;
    if (!disk.exists(records)) {
      return;
    }
    tries.make(script ? job.directory().path() : job.logs(number));
    if (!script && disk.exists(records + "/" + name) && !disk.isSame(records + "/" + name, shown)) {
      tries.remove(shown);
      tries.link(records + "/" + name, shown);
      if (!disk.exists(shown)) {
        tries.put(shown, 0, disk.read(records + "/" + name, 0, COPIED_LOG_BYTES));
      }
    }
  }
}
