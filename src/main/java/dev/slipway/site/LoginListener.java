package dev.slipway.site;

import dev.slipway.slurm.SbatchAnswer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hears of what a login does, on the login's own threads. */
public interface LoginListener {
  /** The remote state of this run may have changed. */
  void stateChanged(String key);

  /** The login's facts or its blocker have changed. */
  void healthChanged();

  /** A call of sbatch has ended. */
  void submitted(SbatchAnswer answer);

  /** The digests of the snapshots that objects name, or null while that is not known. */
  default @Nullable Set<String> namedSnapshots() {
    return null;
  }

  /** Whether the operator has other clusters, which may share this login's state directory. */
  boolean hasOtherClusters();

  /** Whether it is certain that the run has no object. This alone may wait, for Kubernetes. */
  boolean isOrphan(OwnedRun run);
}
