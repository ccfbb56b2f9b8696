package dev.slipway.operator;

import dev.slipway.api.SlurmJob;
import dev.slipway.launch.Obstacle;
import dev.slipway.launch.Order;
import dev.slipway.lifecycle.Action;
import dev.slipway.lifecycle.Decision;
import dev.slipway.lifecycle.Lifecycle;
import dev.slipway.lifecycle.Notice;
import dev.slipway.translate.InvalidJob;
import dev.slipway.translate.MissingInput;
import dev.slipway.translate.Sources;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over one job: observe, decide, store the status, and then act. */
final class JobPass {
  private static final Duration INPUT_RECHECK = Duration.ofSeconds(3);

  /** What a pass needs from outside. */
  interface World {
    Account accountOf(SlurmJob job) throws AccessRules.NoAccess;

    /** Another job of the same namespace. */
    @Nullable SlurmJob sibling(SlurmJob job, String name);

    Sources sources(SlurmJob job);

    void announce(SlurmJob job, List<Notice> events);

    void statusChanged(SlurmJob before, SlurmJob after);
  }

  private final World world;
  private final JobStore store;
  private final InstantSource clock;

  JobPass(World world, JobStore store, InstantSource clock) {
    this.world = world;
    this.store = store;
    this.clock = clock;
  }

  /** Returns how soon to come back even if nothing happens, or null for never. */
  @Nullable Duration run(SlurmJob job) {
    JobView view = JobView.of(job, world);
    Decision decision = Lifecycle.decide(job, view.seen(), clock.instant());
    Order order = decision.action() instanceof Action.Tell tell ? tell.order() : null;
    Duration again = decision.again();
    if (decision.action() instanceof Action.Stage) {
      try {
        order = view.stagingOrder(world);
      } catch (InvalidJob e) {
        decision =
            Lifecycle.decide(
                job, view.seen().invalid(String.valueOf(e.getMessage())), clock.instant());
      } catch (MissingInput e) {
        decision =
            Lifecycle.decide(
                job,
                view.seen()
                    .blockedBy(Obstacle.waiting("WaitingForInput", String.valueOf(e.getMessage()))),
                clock.instant());
        again = INPUT_RECHECK;
      } catch (IllegalArgumentException e) {
        decision =
            Lifecycle.decide(
                job,
                view.seen()
                    .blockedBy(
                        Obstacle.waiting(
                            "ClusterMisconfigured",
                            "The SlurmCluster cannot be used: " + e.getMessage())),
                clock.instant());
      }
    }

    SlurmJob stored = job;
    // A write that changes nothing still fails on a stale copy, which must never lead to sbatch.
    boolean mustBeCurrent = order instanceof Order.Submit && !order.equals(view.wanted());
    if (mustBeCurrent || !decision.status().equals(job.status())) {
      view.want(null);
      stored = store.writeStatus(job, decision.status());
      world.announce(stored, decision.events());
      world.statusChanged(job, stored);
    }

    view.want(order);
    if (decision.action() instanceof Action.Adopt adopt) {
      view.forget();
      return run(store.adopt(stored, adopt.runId()));
    } else if (decision.action() instanceof Action.Release) {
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
