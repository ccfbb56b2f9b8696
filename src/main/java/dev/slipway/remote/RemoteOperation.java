package dev.slipway.remote;

import dev.slipway.run.ChangeableOption;
import dev.slipway.slurm.QueueEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Something to do to one run on the cluster. Each is safe to repeat, after any crash. */
public sealed interface RemoteOperation {

  /** Read the job's directory. */
  record Look() implements RemoteOperation {}

  /** Read a batch script that the user keeps on the cluster, or a job's stored values. */
  record Fetch(String workingDir, String path, int mostBytes) implements RemoteOperation {}

  /** Give the run its own copy of its source, unless it has one. */
  record Unpack(SourceOrigin origin) implements RemoteOperation {}

  /**
   * Lay the run's source over an earlier run's copy, and make that the run's own.
   *
   * @param live the keys of other runs that may have that directory, and are not over
   */
  record TakeOver(String earlierKey, List<String> live) implements RemoteOperation {}

  /** Create the job's directory, unless it is there or its run id is spent. */
  record Stage(Map<String, byte[]> records, Map<String, byte[]> secrets)
      implements RemoteOperation {
    public long bytes() {
      return Stream.concat(records.values().stream(), secrets.values().stream())
          .mapToLong(content -> content.length)
          .sum();
    }
  }

  /** Take the submission claim of this number and, only if that works, call sbatch. */
  record Submit(int claim, String dependency) implements RemoteOperation {}

  /**
   * Cancel the job, or hold it and free its nodes.
   *
   * @param polite if our own tasks have begun, signal them and leave the rest to the batch script,
   *     as Slurm's own wait before the kill may be shorter than the job's grace period
   */
  record Stop(Halt halt, boolean polite) implements RemoteOperation {}

  /**
   * Give the job these values, in Slurm or for its submission.
   *
   * @param timeToSave how long a new time limit must leave an attempt that is running
   */
  record Update(Map<ChangeableOption, String> values, Duration timeToSave)
      implements RemoteOperation {}

  /** Requeue these jobs, which had ended, unless they have changed since. Slurm may refuse. */
  record Revive(List<QueueEntry> rows) implements RemoteOperation {}

  /** Release a job that {@link Stop} held. */
  record Resume() implements RemoteOperation {}

  /**
   * Record the outcome, bar any later start and remove the secrets.
   *
   * @param clearQueue also cancel what is still waiting to run under this run id
   */
  record Finish(String verdict, boolean clearQueue) implements RemoteOperation {}

  /** Spend the run id and remove the secrets. Retention counts from here. */
  record Discard() implements RemoteOperation {}

  /** The two ways to stop a job. */
  enum Halt {
    CANCEL,
    SUSPEND
  }

  /** The latest operation that was carried out, and when. */
  record Done(RemoteOperation operation, Instant at) {}
}
