package dev.slipway.site;

import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.ChangeableOption;
import dev.slipway.run.JobDirectory;
import dev.slipway.slurm.QueueEntry;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of a {@link LoginNode} about one run. Each ends by reading the run's records. */
public sealed interface JobCall {
  JobDirectory directory();

  /** Takes the run's news from the spool. */
  record Look(JobDirectory directory) implements JobCall {}

  /** Calls sbatch if this claim can be taken, and the run is neither started nor suspended. */
  record Submit(JobDirectory directory, int claim, String dependency) implements JobCall {}

  /** Tells the batch script why it is about to be stopped. A cancel bars any start. */
  record Mark(JobDirectory directory, RemoteOperation.Halt halt) implements JobCall {}

  /** Acts on jobs in Slurm, named as {@link QueueEntry#targets} does. */
  record Control(JobDirectory directory, Map<SlurmAction, List<String>> targets)
      implements JobCall {}

  /** Changes options, and records for each that it is in force, or why it is not. */
  record Update(JobDirectory directory, List<Change> changes) implements JobCall {}

  /**
   * One option's new value.
   *
   * @param targets the jobs in Slurm that get it; with none, it is only recorded
   * @param refusal why it is not even sent, if it is not
   */
  record Change(
      ChangeableOption option, String value, List<String> targets, @Nullable String refusal) {}

  /** Takes back the mark of a suspension, and releases these jobs. */
  record Resume(JobDirectory directory, List<String> targets) implements JobCall {}

  /** Records the outcome unless there is one, bars any start and removes the secrets. */
  record Finish(JobDirectory directory, String verdict) implements JobCall {}

  /** Spends the run id, bars any start and removes the secrets. */
  record Discard(JobDirectory directory) implements JobCall {}

  /**
   * Tidies a run that has no object: one that was never submitted goes whole, and any other loses
   * its secrets. It is discarded once it has been so for the days of retention.
   */
  record Disown(JobDirectory directory, int retentionDays) implements JobCall {}

  /** Stops counting those days, since the run has an object again. */
  record Reclaim(JobDirectory directory) implements JobCall {}

  /** What can be done to a job in Slurm, in the order in which it is done. */
  enum SlurmAction {
    CANCEL,
    HOLD,
    /** SIGTERM for its tasks, and not for its batch script. */
    TERMINATE,
    /** Back to the queue, and held there. */
    REQUEUE,
    /** Back to the queue, after it has ended. */
    REVIVE
  }
}
