package dev.slipway.init.job;

import dev.slipway.attempt.Ending;
import dev.slipway.slurm.IndexSet;

/** What follows a final record. A later start may do it again, if this one is killed. */
final class Aftermath {
  private final BatchStart job;
  private final Disk disk;
  private final BestEffort tries;
  private final String records;

  Aftermath(BatchStart job, Disk disk) {
    this.job = job;
    this.disk = disk;
    this.tries = new BestEffort(disk);
    this.records = job.directory().records();
  }

  /** An element's result comes after its folder is as it will stay. */
  void publish(Ending ending) {
    if (job.index() != null) {
      if (job.settings().perElement() && job.settings().packing() == null) {
        ElementFolder.prune(
            disk, job.directory().path() + "/" + job.index(), job.directory().source());
      }
      if (ending.batchCode() != 0) {
        noteFailure(ending.attempt());
      }
      tries.put(
          tries.folder(records, "results") + "/" + job.index() + "." + ending.batchCode(), 0, "");
    }
    if (disk.exists(job.directory().secrets()) && isLastToEnd()) {
      tries.remove(job.directory().secrets());
    }
  }

  /** BeeGFS has no hard links between directories, so the offer is made beside the record. */
  private void noteFailure(String attempt) {
    String offer = records + "/first-failure." + attempt;
    if (!disk.exists(records + "/first-failure") && tries.put(offer, 0, attempt + "\n")) {
      tries.link(offer, records + "/first-failure");
      tries.remove(offer);
    }
  }

  /**
   * Elements start in order, so most need not list the results to know that they are not the last.
   */
  private boolean isLastToEnd() {
    if (job.index() == null) {
      return true;
    }
    IndexSet indices;
    try {
      indices = IndexSet.parse(disk.read(records + "/indices", 0, 1 << 20).strip());
    } catch (IllegalArgumentException e) {
      return false;
    }
    String highest = indices.highest() + ".";
    return !disk.refresh(records + "/attempts", highest).isEmpty()
        && disk.list(records + "/results").size() >= indices.size();
  }
}
