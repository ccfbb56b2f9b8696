package dev.slipway.site;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.SbatchAnswer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run as a login tracks it. {@link JobTracker} guards every field. */
final class TrackedJob {
  /** The wait before an operation that came to nothing is tried again. */
  private static final Duration BREATH = Duration.ofSeconds(1);

  final JobDirectory directory;
  RemoteState state = RemoteState.NONE;

  /** What the life cycle wants done. */
  @Nullable RemoteOperation wanted;

  /** The size of its files, while they wait to be staged. */
  long stagedBytes;

  /** Whether the directory has news that has not been read. */
  boolean stale;

  /** Whether a request for this run is under way. There is never more than one. */
  boolean busy;

  /** Whether Slurm may have a job of this run. */
  boolean active;

  /** A listing that may be shown only together with a record that was read after it. */
  @Nullable Listing unpublished;

  /** Whether Slurm has lacked it for so long that its records no longer count as a sign of life. */
  boolean overdue;

  /** Rises when we change the job in Slurm, which voids any search that began before. */
  long epoch;

  private Instant notBefore = Instant.MIN;

  TrackedJob(JobDirectory directory, boolean active) {
    this.directory = directory;
    this.active = active;
  }

  boolean needs(Lane lane) {
    return (wanted != null && Lane.of(wanted) == lane) || (lane == Lane.FILES && stale);
  }

  /** What a lane may do to it now, if anything. */
  @Nullable RemoteOperation dueIn(Lane lane, Instant now) {
    if (busy) {
      return null;
    }
    if (wanted != null && Lane.of(wanted) == lane && !now.isBefore(notBefore)) {
      return wanted;
    }
    return lane == Lane.FILES && stale ? new RemoteOperation.Look() : null;
  }

  /** Whether it runs in a kept allocation, and so is no job of Slurm's. */
  boolean isKept() {
    JobRecord record = state.record();
    return record != null && record.kept() != null;
  }

  /** Whether a poll should look for this run. */
  boolean polled() {
    JobRecord record = state.record();
    return record != null && (!record.present() || record.mayBeInSlurm());
  }

  /** Slurm's words, if it turned the latest submission away for now. */
  @Nullable String deferral() {
    JobRecord record = state.record();
    JobRecord.Claim claim = record == null ? null : record.claim();
    return claim != null && claim.answer() instanceof SbatchAnswer.NotNow notNow && !notNow.anyJob()
        ? notNow.why()
        : null;
  }

  /**
   * The remote state after an operation that was made. No other is made for the time of the pause.
   */
  RemoteState after(PendingOperation pending, JobReply.Made reply, Instant now, Duration pause) {
    RemoteOperation operation = pending.operation();
    JobRecord record = reply.record();
    String error = reply.error();
    Listing listing = pending.listing() != null ? pending.listing() : state.listing();
    boolean controls =
        operation instanceof RemoteOperation.Stop
            || operation instanceof RemoteOperation.Resume
            || operation instanceof RemoteOperation.Revive
            || operation instanceof RemoteOperation.Update;
    if (reply.calledSbatch() || (controls && error == null)) {
      listing = null;
      voidSearches();
    }
    // It had begun unseen when the search missed it, and so has yet to get its time to end.
    if (listing != null && listing.entries().isEmpty() && record.seemsToRun() && !overdue) {
      listing = null;
    }
    RemoteOperation.Done done = state.done();
    BlockingCondition blocker = state.blocker();
    if (!(operation instanceof RemoteOperation.Look)) {
      boolean fruitless =
          error != null
              || (done != null
                  && done.operation().equals(operation)
                  && record.equals(state.record()));
      notBefore = now.plus(fruitless && pause.isZero() ? BREATH : pause);
      blocker =
          error == null || Lane.of(operation) == Lane.SOURCE
              ? null
              : BlockingCondition.waiting(
                  Reason.CommandFailed, "A command failed on the login node: " + error);
      // A staged directory's files are not worth keeping in memory.
      if (error == null && !(operation instanceof RemoteOperation.Stage)) {
        done = new RemoteOperation.Done(operation, now);
      }
    }
    active = record.mayBeInSlurm();
    return new RemoteState(
        state.version() + 1,
        record,
        listing,
        done,
        record.present() ? Map.of() : state.files(),
        Lane.of(operation) == Lane.SOURCE ? error : state.sourceProblem(),
        blocker);
  }

  /** The remote state after an operation that has to wait for another job. */
  RemoteState afterBusy(JobReply.Busy busy, Instant until) {
    notBefore = until;
    return state.blockedBy(
        BlockingCondition.waiting(
            Reason.WaitingForDependency,
            "Waiting for the directory to be free: " + busy.why() + "."));
  }

  /** The remote state after an operation that may or may not have been made. */
  RemoteState afterFailure(PendingOperation pending, Instant now) {
    voidSearches();
    active |= pending.operation() instanceof RemoteOperation.Submit;
    notBefore = now.plus(BREATH);
    return state.unread();
  }

  private void voidSearches() {
    epoch++;
    unpublished = null;
  }
}
