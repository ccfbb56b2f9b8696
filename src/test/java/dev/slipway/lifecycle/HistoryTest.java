package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Manifests;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.launch.Fields;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random histories of one job, with a model of the cluster and an operator that keeps crashing. */
class HistoryTest {
  @Test
  void aFinalPhaseNeverChangesNothingIsSubmittedTwiceAndNothingNewWritesNothing() {
    Set<String> reasons = new HashSet<>();
    for (int seed = 0; seed < 1500; seed++) {
      History history = new History(seed);
      try {
        IntStream.range(0, 150).forEach(step -> history.step());
      } catch (AssertionError e) {
        throw new AssertionError("seed " + seed + ": " + history.trace, e);
      }
      reasons.addAll(history.reasons);
    }
    assertThat(reasons)
        .contains(
            "Completed",
            "Error",
            "Cancelled",
            "Rejected",
            "Lost",
            "NodeFailure",
            "Suspended",
            "SubmitUnconfirmed",
            "Deleting");
  }

  private static final class History {
    final Random random;
    final Scene scene = new Scene("");
    final boolean accounting;
    final List<String> trace = new ArrayList<>();
    final Set<String> reasons = new HashSet<>();

    /** What the operator last read, which lags behind the scene. */
    JobRecord seen;

    /** Slurm's one job for this run, and whether the controller still remembers it. */
    QueueEntry slurm;

    boolean remembered;
    boolean released;

    History(int seed) {
      random = new Random(seed);
      accounting = seed % 2 == 0;
    }

    void step() {
      scene.now = scene.now.plusSeconds(random.nextInt(8));
      int dice = random.nextInt(100);
      if (dice < 50) {
        pass();
      } else if (dice < 62) {
        poll();
      } else if (dice < 70 && seen != null) {
        seen = scene.record();
      } else if (dice < 90 && slurm != null) {
        slurmMoves();
      } else if (dice < 94) {
        crash();
      } else if (dice < 97) {
        scene.job.setSpec(
            Manifests.job("{command: [train], suspend: " + random.nextBoolean() + "}").getSpec());
      } else if (dice == 99 && random.nextBoolean()) {
        scene.deleting();
      }
    }

    void crash() {
      trace.add("crash");
      seen = null;
      scene.listing = null;
      scene.done = null;
    }

    void poll() {
      if (seen != null && scene.claim != null) {
        boolean known = slurm != null && (remembered || accounting);
        scene.listing = new Listing(known ? List.of(slurm) : List.of(), scene.now, accounting);
        seen = scene.record();
        trace.add("poll");
      }
    }

    void pass() {
      if (released) {
        return;
      }
      SlurmJobStatus before = scene.job.status();
      Decision decision = scene.decide(seen);
      SlurmJobStatus after = decision.status();
      trace.add(after.phase() + "/" + after.reason() + " " + decision.action());
      reasons.add(after.reason());
      if (before.finished()) {
        assertThat(after).isEqualTo(before);
      }
      scene.job.setStatus(after);
      scene.now = scene.now.plusSeconds(1);
      Decision repeated = scene.decide(seen);
      assertThat(repeated.status()).isEqualTo(after);
      assertThat(repeated.events()).isEmpty();
      if (after.phase() == Phase.Succeeded) {
        assertThat(scene.attempt.cause()).isEqualTo("Succeeded");
      }
      if (random.nextInt(10) > 0) {
        act(decision.action());
      }
    }

    void act(Action action) {
      if (action instanceof Action.AddFinalizer) {
        scene.adopted();
      } else if (action instanceof Action.RemoveFinalizer) {
        assertThat(
                slurm == null
                    || slurm.ended()
                    || scene.attempt != null && scene.attempt.over()
                    || JobRecord.NOBODY.equals(scene.start))
            .as("nothing is left to run")
            .isTrue();
        released = true;
      } else if (action instanceof Action.Stage) {
        scene.present = true;
        seen = scene.record();
      } else if (action instanceof Action.Request request) {
        obey(request.operation());
        scene.done =
            request.operation() instanceof RemoteOperation.Look
                ? scene.done
                : new RemoteOperation.Done(request.operation(), scene.now);
        seen = scene.record();
      }
    }

    void obey(RemoteOperation operation) {
      if (operation instanceof RemoteOperation.Submit submit) {
        submit(submit.claim());
      } else if (operation instanceof RemoteOperation.Stop stop) {
        stop(stop.halt());
      } else if (operation instanceof RemoteOperation.Resume
          && (slurm == null || !slurm.running())) {
        scene.suspended = false;
        scene.listing = null;
        move(slurm != null && slurm.waiting(), "PENDING", "None", 0);
      } else if (operation instanceof RemoteOperation.Finish finish) {
        scene.verdict = Fields.parse(finish.verdict());
        scene.start = requireNonNullElse(scene.start, JobRecord.NOBODY);
        move(finish.clearQueue() && slurm != null && slurm.waiting(), "CANCELLED", "None", 0);
      }
    }

    /**
     * Unlike the real thing, this does not look at the start claim: the decision alone must be
     * right.
     */
    void submit(int number) {
      if (scene.claim != null && scene.claim.number() >= number) {
        return;
      }
      // One case cannot be told from an sbatch that never landed: it was cancelled unseen and
      // forgotten.
      boolean traceless = slurm != null && !remembered && !accounting && scene.start == null;
      assertThat(slurm == null || traceless).as("Slurm has no job of this run yet").isTrue();
      int dice = random.nextInt(10);
      if (dice < 6) {
        slurm = Scene.row("" + number, "PENDING", "None", 0);
        remembered = true;
      }
      Integer exitCode = dice < 4 ? Integer.valueOf(0) : dice < 8 ? null : Integer.valueOf(1);
      boolean contested =
          scene.claim != null
              && (scene.claim.contested() || !scene.claim.output().contains("connect"));
      scene.claim =
          new JobRecord.Claim(
              number,
              scene.now,
              exitCode,
              dice < 8 ? "" + number : dice == 8 ? "connect failure" : "no",
              contested);
      scene.listing = null;
    }

    void stop(RemoteOperation.Halt halt) {
      boolean cancel = halt == RemoteOperation.Halt.CANCEL;
      scene.listing = null;
      scene.suspended |= !cancel;
      scene.start = cancel ? requireNonNullElse(scene.start, JobRecord.NOBODY) : scene.start;
      if (slurm != null && !slurm.ended()) {
        boolean wasRunning = slurm.running();
        if (wasRunning) {
          end(cancel ? "cause=Cancelled final=yes" : "cause=Suspended");
        }
        move(true, cancel ? "CANCELLED" : "PENDING", "JobHeldUser", wasRunning && !cancel ? 1 : 0);
      }
    }

    void slurmMoves() {
      int dice = random.nextInt(12);
      if (slurm.ended()) {
        remembered = false;
      } else if (slurm.waiting() && dice == 0) {
        move(true, "CANCELLED", "None", 0);
      } else if (slurm.waiting()
          && !slurm.held()
          && !JobRecord.NOBODY.equals(scene.start)
          && scene.verdict == null) {
        scene.start = slurm.jobId();
        scene.attempt =
            new JobRecord.Attempt(
                slurm.restarts(), Fields.parse("nodeList=n"), Fields.parse(""), "n:1", null);
        move(true, "RUNNING", "None", 0);
      } else if (slurm.running() && dice < 5) {
        end(
            List.of(
                    "cause=Succeeded final=yes",
                    "cause=Error exitCode=3 final=yes",
                    "cause=Signalled",
                    "cause=Requeued",
                    "")
                .get(dice));
        move(
            true,
            List.of("COMPLETED", "FAILED", "CANCELLED", "PENDING", "PENDING").get(dice),
            "None",
            dice < 3 ? 0 : 1);
      }
    }

    void end(String fields) {
      JobRecord.Attempt attempt = scene.attempt;
      scene.attempt =
          new JobRecord.Attempt(
              attempt.number(),
              attempt.started(),
              Fields.parse(fields.isEmpty() ? "" : (fields + " time=1").replace(' ', '\n')),
              "n:1",
              null);
    }

    void move(boolean when, String state, String reason, int moreRestarts) {
      if (when) {
        slurm = Scene.row(slurm.jobId(), state, reason, slurm.restarts() + moreRestarts);
        trace.add("slurm " + state + " " + slurm.restarts());
      }
    }
  }
}
