package dev.slipway.slurm;

import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that Slurm has of one run, from a search that succeeded and began after its last submission.
 *
 * @param takenAt when the search began, by the login node's clock
 * @param accounted whether there is accounting, so that an ended job would have left a trace
 */
public record Listing(List<QueueEntry> entries, Instant takenAt, boolean accounted) {

  public List<QueueEntry> of(@Nullable String jobId) {
    return entries.stream().filter(entry -> entry.jobId().equals(jobId)).toList();
  }

  public boolean any(Predicate<QueueEntry> test) {
    return entries.stream().anyMatch(test);
  }
}
