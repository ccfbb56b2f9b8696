package dev.slipway.site;

import java.io.IOException;
import java.util.List;

/** One lane's work. */
interface Worker {

  /** Does one round, and says whether there was anything to do. */
  boolean step() throws IOException;

  /** What to do with a batch of tasks. */
  interface Batch {
    void carryOut(List<PendingOperation> tasks) throws IOException;
  }

  /** Carries out tasks, and hands back those that a failure left unfinished. */
  static boolean run(JobTracker runs, List<PendingOperation> tasks, Batch batch)
      throws IOException {
    if (tasks.isEmpty()) {
      return false;
    }
    try {
      batch.carryOut(tasks);
    } catch (IOException | RuntimeException e) {
      runs.abandon(tasks);
      throw e;
    }
    return true;
  }
}
