package dev.slipway.site;

import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobDirectory;
import dev.slipway.slurm.Listing;
import org.jspecify.annotations.Nullable;

/**
 * An operation that a lane has taken.
 *
 * @param listing one that arrived before it began, to be published with the record that it reads
 */
record PendingOperation(TrackedJob job, RemoteOperation operation, @Nullable Listing listing) {
  JobDirectory directory() {
    return job.directory;
  }
}
