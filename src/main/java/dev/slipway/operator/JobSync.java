package dev.slipway.operator;

import dev.slipway.api.SlurmJob;
import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.lifecycle.Action;
import dev.slipway.lifecycle.Decision;
import dev.slipway.lifecycle.Lifecycle;
import dev.slipway.translate.InvalidJob;
import dev.slipway.translate.MissingInput;
import java.time.Duration;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** One pass over one job: observe, decide, store the status, and then act. */
final class JobSync {
  private static final Duration INPUT_RECHECK = Duration.ofSeconds(3);

  private final SyncContext context;
  private final JobStore store;
  private final InstantSource clock;

  JobSync(SyncContext context, JobStore store, InstantSource clock) {
    this.context = context;
    this.store = store;
    this.clock = clock;
  }

  /** Returns how soon to come back even if nothing happens, or null for never. */
  @Nullable Duration run(SlurmJob job) {
    JobView view = JobView.of(job, context);
    Decision decision = Lifecycle.decide(job, view.seen(), clock.instant());
    RemoteOperation operation =
        decision.action() instanceof Action.Request request ? request.operation() : null;
    Duration again = decision.again();
    if (decision.action() instanceof Action.Stage) {
      try {
        operation = view.stagingOrder(context);
      } catch (InvalidJob e) {
        decision =
            Lifecycle.decide(
                job, view.seen().invalid(String.valueOf(e.getMessage())), clock.instant());
      } catch (MissingInput e) {
        decision =
            Lifecycle.decide(
                job,
                view.seen()
                    .blockedBy(
                        BlockingCondition.waiting(
                            "WaitingForInput", String.valueOf(e.getMessage()))),
                clock.instant());
        again = INPUT_RECHECK;
      } catch (IllegalArgumentException e) {
        decision =
            Lifecycle.decide(
                job,
                view.seen()
                    .blockedBy(
                        BlockingCondition.waiting(
                            "ClusterMisconfigured",
                            "The SlurmCluster cannot be used: " + e.getMessage())),
                clock.instant());
      }
    }

    SlurmJob stored = job;
    // A write that changes nothing still fails on a stale copy, which must never lead to sbatch.
    boolean mustBeCurrent =
        operation instanceof RemoteOperation.Submit && !operation.equals(view.wanted());
    if (mustBeCurrent || !decision.status().equals(job.status())) {
      view.want(null);
      stored = store.writeStatus(job, decision.status());
      context.recordEvents(stored, decision.events());
      context.statusChanged(job, stored);
    }

    view.want(operation);
    if (decision.action() instanceof Action.AddFinalizer adopt) {
      view.forget();
      return run(store.adopt(stored, adopt.runId()));
    } else if (decision.action() instanceof Action.RemoveFinalizer) {
      store.release(stored);
      view.forget();
    } else if (decision.action() instanceof Action.Expire) {
      store.delete(stored);
    } else if (stored.status().finished() && !stored.isMarkedForDeletion()) {
      view.forget();
      return job.status().finished() ? again : run(stored);
    }
    return again;
  }
}
