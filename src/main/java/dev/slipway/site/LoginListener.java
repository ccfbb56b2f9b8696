package dev.slipway.site;

import dev.slipway.slurm.SbatchAnswer;
import java.time.Duration;
import java.util.List;

/** Hears of what a login does. It is called on the login's threads and must not block. */
public interface LoginListener {

  /** The sighting of this run may have changed. */
  void snapshotChanged(String key);

  /** The login's facts or its obstacle have changed. */
  void healthChanged();

  /** One round trip to the login node, with the calls that it carried, has ended. */
  void called(List<String> verbs, Duration took);

  /** A call of sbatch has ended. */
  void submitted(SbatchAnswer answer);
}
