package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.slipway.api.Restart;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A staged job, read together with its directory and with what Slurm lists.
 *
 * @param done the latest operation that this process has carried out
 */
record ObservedJob(
    SlurmJobSpec spec,
    SlurmJobStatus stored,
    JobRecord record,
    @Nullable Listing listing,
    @Nullable RemoteOperation done) {

  /** Null if the job has not been staged, or its directory has not been read. */
  static @Nullable ObservedJob of(SlurmJob job, Observation seen) {
    JobRecord record = seen.record();
    if (record == null) {
      return null;
    }
    RemoteOperation done = seen.done() == null ? null : seen.done().operation();
    return RunId.staged(job) || isItsRun(job, record, seen.listing())
        ? new ObservedJob(
            job.getSpec(), job.status(), record, Turns.asListed(record, seen.listing()), done)
        : null;
  }

  /** An id from an earlier object leads only to a run of the same spec, which was never deleted. */
  private static boolean isItsRun(SlurmJob job, JobRecord record, @Nullable Listing listing) {
    if (!RunId.inherited(job)) {
      return record.deleted()
          || record.present()
          || (listing != null && !listing.entries().isEmpty());
    }
    return !record.deleted()
        && !SpecDigest.differs(job, record.specDigest())
        && (record.present() || (listing != null && listing.any(row -> !row.ended())));
  }

  /** Whether the directory has been purged, wholly or of the submission that status tells of. */
  boolean purged() {
    return !record.present()
        || (stored.jobId() != null && record.claim() == null && record.winner() == null);
  }

  @Nullable SbatchAnswer answer() {
    JobRecord.Claim claim = record.claim();
    return claim == null ? null : claim.answer();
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

  /** Whether a job of this run may still wait in Slurm, though the run has ended. */
  boolean mayBeLeftInQueue() {
    JobRecord.Claim claim = record.claim();
    if (claim != null && (claim.contested() || hasSpareAllocations())) {
      return true;
    }
    if (recordedItsOwnEnd()) {
      // It may have ended just as it was being held, or on a node that Slurm had given up.
      return record.suspended() || requireNonNull(attempt()).ended().text("superseded") != null;
    }
    return listing == null
        ? record.verdict() != null && jobId() != null
        : listing.any(QueueEntry::waiting);
  }

  /** Whether a packed array has allocations that may yet start, to find nothing left. */
  private boolean hasSpareAllocations() {
    return record.packed() != null && !record.everyElementHasEnded();
  }

  /** Whether a run that has ended still has secrets, or lacks a record of its outcome. */
  boolean untidy() {
    return record.secrets()
        || (record.present() && !recordedItsOwnEnd() && record.verdict() == null);
  }

  boolean recordedItsOwnEnd() {
    JobRecord.Attempt attempt = attempt();
    return attempt != null && attempt.conclusive() && record.flaw() == null;
  }

  /** A script that was signalled leaves its cause open, and records only how it exited. */
  boolean recordedSuccess() {
    JobRecord.Attempt attempt = attempt();
    if (attempt == null || attempt.conclusive()) {
      return attempt != null && attempt.cause() == Cause.Succeeded;
    }
    return spec.runsScript()
        && attempt.over()
        && attempt.number() == restarts()
        && Objects.equals(attempt.ended().number("exitCode"), 0);
  }

  RestartPolicy restartPolicy() {
    Restart restart = spec.restart();
    return restart == null
        ? RestartPolicy.NEVER
        : new RestartPolicy(
            causes(restart.when()),
            restart.most(),
            Set.copyOf(restart.neverOnExitCodes()),
            restart.keepsAllocation(),
            restart.spares(),
            restart.excludesSuspects(),
            causes(restart.uncounted()));
  }

  private static Set<Cause> causes(List<Restart.Cause> named) {
    return named.stream().map(cause -> Cause.valueOf(cause.name())).collect(toSet());
  }

  boolean isArray() {
    return record.indices() != null;
  }

  /** The latest attempt of a job that is no array. */
  JobRecord.@Nullable Attempt attempt() {
    return isArray() ? null : record.attempt();
  }

  /** The number of the latest attempt, or of the one that Slurm has requeued the job for. */
  int restarts() {
    JobRecord.Attempt attempt = attempt();
    int inPlace = attempt == null ? 0 : attempt.number() - attempt.slurmRestarts();
    int listed = inPlace + rows().stream().mapToInt(QueueEntry::restarts).max().orElse(0);
    return Math.max(
        Math.max(listed, requireNonNullElse(stored.restarts(), 0)),
        attempt == null ? 0 : attempt.number());
  }

  /** Whether the batch script has begun and has neither ended nor been requeued. */
  boolean attemptRunning() {
    JobRecord.Attempt attempt = attempt();
    return attempt != null && attempt.holdsAllocation() && attempt.number() == restarts();
  }
}
