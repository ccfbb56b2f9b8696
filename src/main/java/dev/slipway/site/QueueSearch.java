package dev.slipway.site;

import dev.slipway.run.JobDirectory;
import dev.slipway.slurm.QueueEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One answer of squeue or sacct, by run.
 *
 * @param takenAt when the search began, by the login node's clock
 * @param error the complaint of a search that failed, which is never taken for "absent"
 */
public record QueueSearch(
    Map<String, List<QueueEntry>> byKey, Instant takenAt, @Nullable String error) {
  /** Jobs are known by their script's path, since ids are reused and names belong to the user. */
  public static QueueSearch of(List<QueueEntry> entries, Instant takenAt, @Nullable String error) {
    Map<String, List<QueueEntry>> byKey = new HashMap<>();
    for (QueueEntry entry : entries) {
      String key = JobDirectory.keyIn(entry.command());
      if (key != null) {
        byKey.computeIfAbsent(key, any -> new ArrayList<>(1)).add(entry);
      }
    }
    // squeue sorts by priority, which shifts from poll to poll.
    Comparator<QueueEntry> byId =
        Comparator.comparing(QueueEntry::jobId).thenComparing(row -> String.valueOf(row.indices()));
    byKey.values().forEach(rows -> rows.sort(byId));
    return new QueueSearch(byKey, takenAt, error);
  }

  public List<QueueEntry> of(JobDirectory job) {
    return byKey.getOrDefault(job.key(), List.of());
  }

  boolean siteHasNoAccounting() {
    return error != null && error.contains("accounting storage is disabled");
  }
}
