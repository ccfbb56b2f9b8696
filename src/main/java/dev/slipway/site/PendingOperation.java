package dev.slipway.site;

import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.slurm.Listing;
import org.jspecify.annotations.Nullable;

/**
 * An order that a lane has taken.
 *
 * @param listing one that arrived before the task began, to be published with the record it reads
 */
record PendingOperation(TrackedJob run, RemoteOperation operation, @Nullable Listing listing) {

  JobDirectory directory() {
    return run.directory;
  }
}
