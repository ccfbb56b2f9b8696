package dev.slipway.site;

import dev.slipway.slurm.SbatchAnswer;

/** Hears of what a login does, on the login's own threads. */
public interface LoginListener {
  /** The snapshot of this run may have changed. */
  void snapshotChanged(String key);

  /** The login's facts or its blocker have changed. */
  void healthChanged();

  /** A call of sbatch has ended. */
  void submitted(SbatchAnswer answer);

  /** Whether it is certain that the run has no object. This alone may wait, for Kubernetes. */
  boolean isOrphan(OwnedRun run);
}
