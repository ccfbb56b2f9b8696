package dev.slipway.operator.slurmjob;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.Action;
import dev.slipway.lifecycle.Decision;
import dev.slipway.lifecycle.Lifecycle;
import dev.slipway.lifecycle.RunId;
import dev.slipway.operator.JobIndex;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One sync of one job: observe, decide, store the status, and then act. It waits for no cluster.
 */
final class JobSync {
  /** A new job that gets into Slurm within this time is spared the status "Submitting". */
  private static final Duration QUIET = Duration.ofSeconds(3);

  private final SyncContext context;
  private final JobStore store;
  private final InstantSource clock;
  private final TrackedObjects objects = new TrackedObjects();
  private final Map<String, Instant> quietUntil = new ConcurrentHashMap<>();

  /** By name. No finalizer holds these, so one may be replaced with no word of its deletion. */
  private final Map<String, SlurmJob> finished = new ConcurrentHashMap<>();

  JobSync(SyncContext context, JobStore store, InstantSource clock) {
    this.context = context;
    this.store = store;
    this.clock = clock;
  }

  /** Returns how soon to come back even if nothing happens, or null for never. */
  @Nullable Duration run(SlurmJob job) {
    SlurmJob before = finished.get(JobIndex.name(job));
    if (before != null && !before.getMetadata().getUid().equals(job.getMetadata().getUid())) {
      gone(before);
    }
    return run(job, false);
  }

  /** The object is gone: it had finished, or was let go, or somebody removed its finalizer. */
  void gone(SlurmJob job) {
    store.forget(job);
    quietUntil.remove(job.getMetadata().getUid());
    finished.remove(JobIndex.name(job));
    if (RunId.staged(job)
        && !job.getSpec().managedElsewhere()
        && context.destinationOf(job) instanceof SyncContext.Connected login) {
      if (job.status().finished()) {
        login.client().discard(JobView.directory(job, login));
      } else {
        objects.track(job, login.client(), JobView.directory(job, login));
      }
    }
    objects.abandon(job);
  }

  private @Nullable Duration run(SlurmJob job, boolean justWritten) {
    if (job.status().finished()) {
      finished.put(JobIndex.name(job), job);
    }
    JobView view = JobView.of(job, context, objects);
    Decision decision = decide(job, view);
    Action action = decision.action();
    RemoteOperation operation =
        action instanceof Action.Request request ? request.operation() : null;
    // A write that changes nothing still fails on a stale copy, which must never lead to sbatch.
    boolean mayBeStale =
        operation instanceof RemoteOperation.Submit
            && !operation.equals(view.wanted())
            && !(justWritten && RunId.staged(job));
    Duration quiet = mayBeStale ? null : quietFor(job, decision.status());
    SlurmJob stored = job;
    if (mayBeStale || (quiet == null && !decision.status().equals(job.status()))) {
      view.want(null);
      stored = store.writeStatus(job, decision.status());
      quietUntil.remove(job.getMetadata().getUid());
      context.recordEvents(stored, decision.events());
      context.statusChanged(job, stored);
    }
    view.want(operation);
    if (action instanceof Action.AddFinalizer add) {
      SlurmJob guarded = store.addFinalizer(stored, add.annotations());
      quietUntil.put(job.getMetadata().getUid(), clock.instant().plus(QUIET));
      return run(guarded, true);
    } else if (action instanceof Action.RemoveFinalizer) {
      SlurmJob released = store.removeFinalizer(stored);
      return released.isMarkedForDeletion() ? null : run(released, true);
    } else if (action instanceof Action.Expire) {
      store.delete(stored);
    } else if (stored.status().finished() && !job.status().finished()) {
      return run(stored, true);
    }
    return quiet != null ? quiet : decision.again();
  }

  /** Staging needs the job's inputs, and what comes of reading them is decided on in turn. */
  private Decision decide(SlurmJob job, JobView view) {
    Instant now = clock.instant();
    Decision first = Lifecycle.decide(job, view.seen(), context.holdOn(job), now);
    if (!(first.action() instanceof Action.Stage)) {
      return first;
    }
    Staging staging = Staging.of(job, view, context);
    if (staging instanceof Staging.Ready ready) {
      return first.doing(new Action.Request(ready.operation()), null);
    }
    if (staging instanceof Staging.Blocked blocked) {
      return Lifecycle.decide(job, view.seen().blockedBy(blocked.blocker()), now)
          .doing(null, blocked.again());
    }
    return Lifecycle.decide(job, view.seen().invalid(((Staging.Invalid) staging).why()), now);
  }

  /** How much longer this status may go unwritten, or null if it is due. */
  private @Nullable Duration quietFor(SlurmJob job, SlurmJobStatus status) {
    Instant until = quietUntil.get(job.getMetadata().getUid());
    Instant now = clock.instant();
    return until != null
            && now.isBefore(until)
            && job.status().phase() == null
            && Reason.Submitting.is(status.reason())
        ? Duration.between(now, until)
        : null;
  }
}
