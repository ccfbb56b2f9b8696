package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.launch.JobRecord;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A staged job, read together with its directory and with what Slurm lists. */
record ObservedJob(
    SlurmJobSpec spec, SlurmJobStatus stored, JobRecord record, @Nullable Listing listing) {

  /** Whether the directory has been purged, wholly or of the submission that status tells of. */
  boolean purged() {
    return !record.present()
        || (stored.jobId() != null && record.claim() == null && record.winner() == null);
  }

  @Nullable SbatchAnswer answer() {
    JobRecord.Claim claim = record.claim();
    return claim == null ? null : SbatchAnswer.of(claim.exitCode(), claim.output());
  }

  /** The Slurm job to follow: the one that started or else the one most likely to. */
  @Nullable String jobId() {
    if (record.winner() != null) {
      return record.winner();
    }
    if (answer() instanceof SbatchAnswer.Accepted accepted) {
      return accepted.jobId();
    }
    if (listing == null) {
      return stored.jobId();
    }
    return listing.entries().stream()
        .min(Comparator.comparing(QueueEntry::ended))
        .map(QueueEntry::jobId)
        .orElse(purged() ? stored.jobId() : null);
  }

  /** Slurm's rows for that job; none if there is no listing. */
  List<QueueEntry> rows() {
    return listing == null ? List.of() : listing.of(jobId());
  }

  /** The row that says most about the job as a whole. */
  @Nullable QueueEntry row() {
    return rows().stream()
        .min(
            Comparator.comparing(
                row ->
                    row.running()
                        ? 0
                        : row.waiting()
                            ? 1
                            : !row.ended() ? 2 : row.state().equals("COMPLETED") ? 4 : 3))
        .orElse(null);
  }

  /** Whether a search has shown that Slurm is done with the job, or has never heard of it. */
  boolean goneFromSlurm() {
    return listing != null && rows().stream().allMatch(QueueEntry::ended);
  }

  /** Whether a search began so long after the latest sbatch that it would have shown its job. */
  boolean searchSettled() {
    JobRecord.Claim claim = record.claim();
    return listing != null
        && (claim == null || listing.takenAt().isAfter(claim.time().plus(SbatchAnswer.SETTLED)));
  }

  boolean isArray() {
    return record.indices() != null;
  }

  /** The latest attempt of a job that is no array. */
  JobRecord.@Nullable Attempt attempt() {
    return isArray() ? null : record.attempt();
  }

  int restarts() {
    JobRecord.Attempt attempt = attempt();
    int listed = rows().stream().mapToInt(QueueEntry::restarts).max().orElse(0);
    return Math.max(
        Math.max(listed, requireNonNullElse(stored.restarts(), 0)),
        attempt == null ? 0 : attempt.number());
  }

  /** Whether the batch script has begun and has neither ended nor been requeued. */
  boolean attemptRunning() {
    JobRecord.Attempt attempt = attempt();
    return attempt != null && !attempt.over() && attempt.number() == restarts();
  }
}
