package dev.slipway.lifecycle;

import dev.slipway.api.SlurmJob;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.QueueEntry;
import org.jspecify.annotations.Nullable;

/** Where a job is in its life. The first that fits is the one; docs/architecture.md draws them. */
enum JobState {
  /** Another controller has it. */
  MANAGED_ELSEWHERE,
  /** Deleted, and no longer held by our finalizer. */
  RELEASED,
  /** Deleted, and Slurm has nothing of it. */
  DISCARDING,
  /** Deleted, and Slurm may have it. */
  DELETING,
  /** Its status has a final phase, or that of an earlier run. */
  FINISHED,
  /** Staged, or restored from a backup, and no login can reach its directory. */
  OUT_OF_REACH,
  /** Its directory is yet to be read. */
  UNREAD,
  /** Restored without a directory: Slurm may still have the job, and is yet to be searched. */
  RESTORING,
  /** Restored, with the id of a run of another spec. */
  RENEWING,
  /** Restored, with the id of a run that was deleted or has left no records. */
  ALREADY_RAN,
  /** It has no directory. */
  UNSTAGED,
  /** It has a directory, and its object lacks the finalizer or the run id. */
  UNGUARDED,
  /** Its records are of a later release. */
  NEWER_FORMAT,
  /** Its records make no sense. */
  DAMAGED,
  /**
   * Slurm has ended it for its batch script's death, and {@code restart} asks for another attempt.
   */
  REVIVING,
  /** It has an outcome, which its status does not show yet. */
  ENDED,
  CANCELLING,
  /** Its spec asks for options that it does not have yet. */
  UPDATING,
  /** Slurm is not known to have it. */
  UNSUBMITTED,
  /** Its directory is gone, and Slurm is yet to be searched. */
  PURGED,
  SUSPENDING,
  /** A user has asked for its attempt to end. It is suspended, and then resumes by itself. */
  RESTARTING,
  RESUMING,
  /** Queued, running, or between attempts. */
  IN_SLURM;

  static JobState of(SlurmJob job, Observation seen, @Nullable ObservedJob observed) {
    if (job.getSpec().managedElsewhere()) {
      return MANAGED_ELSEWHERE;
    }
    boolean mayExist = observed != null || RunId.staged(job) || RunId.inherited(job);
    if (job.isMarkedForDeletion()) {
      if (!job.hasFinalizer(SlurmJob.FINALIZER)) {
        return RELEASED;
      }
      return mayExist && !job.status().finished() ? DELETING : DISCARDING;
    }
    if (job.status().finished()) {
      return FINISHED;
    }
    if (!mayExist) {
      return UNSTAGED;
    }
    return observed == null ? beforeReading(job, seen) : ofStaged(job, observed, seen);
  }

  private static JobState beforeReading(SlurmJob job, Observation seen) {
    JobRecord record = seen.record();
    if (seen.placement() == null) {
      return OUT_OF_REACH;
    }
    if (record == null) {
      return UNREAD;
    }
    if (SpecDigest.differs(job, record.specDigest())) {
      return RENEWING;
    }
    if (record.deleted()) {
      return ALREADY_RAN;
    }
    if (seen.listing() == null) {
      return RESTORING;
    }
    boolean neverStaged = "".equals(job.annotation(SlurmJob.STAGED));
    return neverStaged ? UNSTAGED : ALREADY_RAN;
  }

  private static JobState ofStaged(SlurmJob job, ObservedJob observed, Observation seen) {
    JobRecord record = observed.record();
    boolean cancelled = job.annotation(SlurmJob.CANCEL) != null;
    if (!job.hasFinalizer(SlurmJob.FINALIZER) || (RunId.of(job) == null && !RunId.staged(job))) {
      return UNGUARDED;
    }
    if (record.flaw() instanceof JobRecord.Flaw.NewerFormat) {
      return cancelled ? CANCELLING : NEWER_FORMAT;
    }
    if (record.flaw() != null && record.verdict() == null) {
      return DAMAGED;
    }
    if (Outcome.of(observed, seen.dependencies()) != null) {
      return ENDED;
    }
    if (cancelled || JobRecord.NOBODY.equals(record.start())) {
      return CANCELLING;
    }
    if (!Revival.due(observed).isEmpty()) {
      return REVIVING;
    }
    if (new Updater(observed, seen).next() != null) {
      return UPDATING;
    }
    if (Submitter.needed(observed)) {
      return UNSUBMITTED;
    }
    if (observed.jobId() == null) {
      return PURGED;
    }
    if (job.getSpec().suspended()) {
      return SUSPENDING;
    }
    if (observed.attemptRunning()
        && Integer.toString(observed.restarts()).equals(job.annotation(SlurmJob.RESTART))) {
      return RESTARTING;
    }
    boolean runs =
        observed.attemptRunning() || observed.rows().stream().anyMatch(QueueEntry::running);
    return record.suspended() && !runs ? RESUMING : IN_SLURM;
  }
}
