package dev.slipway.site;

import dev.slipway.launch.JobDirectory;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.QueueFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One squeue for all of a login's jobs, by run. */
record QueueSearch(Map<String, List<QueueEntry>> byKey, Instant takenAt, @Nullable String error) {

  static Calls addTo(Calls request) {
    return request.call("queue", QueueFormat.SQUEUE);
  }

  static QueueSearch read(Reply reply) {
    Instant takenAt = Instant.ofEpochSecond(Long.parseLong(reply.raw("time")));
    try {
      return new QueueSearch(byKey(QueueFormat.squeue(reply.raw("rows"))), takenAt, reply.error());
    } catch (IllegalArgumentException e) {
      return new QueueSearch(Map.of(), takenAt, e.getMessage());
    }
  }

  /** Jobs are known by their script's path, since ids are reused and names belong to the user. */
  static Map<String, List<QueueEntry>> byKey(List<QueueEntry> entries) {
    Map<String, List<QueueEntry>> byKey = new HashMap<>();
    for (QueueEntry entry : entries) {
      String key = JobDirectory.keyIn(entry.command());
      if (key != null) {
        byKey.computeIfAbsent(key, any -> new ArrayList<>(1)).add(entry);
      }
    }
    // squeue sorts by priority, which shifts from poll to poll.
    byKey
        .values()
        .forEach(
            rows ->
                rows.sort(
                    Comparator.comparing(QueueEntry::jobId)
                        .thenComparing(row -> String.valueOf(row.indices()))));
    return byKey;
  }

  List<QueueEntry> of(JobDirectory job) {
    return byKey.getOrDefault(job.key(), List.of());
  }
}
