package dev.slipway.site;

import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.ChangeableOption;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which of a run's jobs get a change, going by a search of the queue that was just made. */
final class UpdatePlan {
  private UpdatePlan() {}

  /** A change that must wait, for the job to be pending or to be found, is left out. */
  static List<JobCall.Change> of(
      RemoteOperation.Update update, JobRecord record, List<QueueEntry> entries, Instant now) {
    List<JobCall.Change> changes = new ArrayList<>();
    new TreeMap<>(update.values())
        .forEach(
            (option, value) -> {
              List<String> targets =
                  QueueEntry.targets(
                      entries,
                      row -> row.waiting() || (option == ChangeableOption.TIME && row.running()));
              // With no element waiting, a limit on those that run has nothing left to hold back.
              boolean moot = option == ChangeableOption.ARRAY && !entries.isEmpty();
              if (!targets.isEmpty() || moot || !record.mayBeInSlurm() || record.kept() != null) {
                String refusal =
                    option == ChangeableOption.TIME
                        ? tooShort(value, update.timeToSave(), entries, now)
                        : null;
                changes.add(new JobCall.Change(option, value, targets, refusal));
              }
            });
    return changes;
  }

  /** Slurm kills at once a job that is past its new limit. */
  private static @Nullable String tooShort(
      String value, Duration timeToSave, List<QueueEntry> entries, Instant now) {
    Duration limit = Duration.ofMinutes(TimeLimit.parse(value).minutes());
    for (QueueEntry row : entries) {
      Duration used =
          row.running() && row.start() != null ? Duration.between(row.start(), now) : null;
      if (used != null && !limit.isZero() && used.plus(timeToSave).compareTo(limit) > 0) {
        return "it was not sent, since the attempt has run for %s and needs %d s to save"
            .formatted(new TimeLimit(used.toSeconds()).slurm(), timeToSave.toSeconds());
      }
    }
    return null;
  }
}
