package dev.slipway.site;

import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.slurm.Listing;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One run as a login tracks it. {@link JobTracker} guards every field. */
final class TrackedJob {
  final JobDirectory directory;
  RemoteSnapshot snapshot = RemoteSnapshot.NONE;

  /** What the life cycle wants done. */
  @Nullable RemoteOperation wanted;

  /** Whether the directory has news that has not been read. */
  boolean stale;

  /** Whether a request for this run is under way. There is never more than one. */
  boolean busy;

  /** Whether the run counts against the limit of active jobs. */
  boolean active;

  /** A listing that may be shown only together with a record that was read after it. */
  @Nullable Listing unpublished;

  /** Rises when we change the job in Slurm, which voids any search that began before. */
  long epoch;

  Instant notBefore = Instant.MIN;

  TrackedJob(JobDirectory directory, boolean active) {
    this.directory = directory;
    this.active = active;
  }

  /** Whether a poll should look for this run. */
  boolean polled() {
    JobRecord record = snapshot.record();
    return record != null && (!record.present() || Records.mayBeInSlurm(record));
  }
}
