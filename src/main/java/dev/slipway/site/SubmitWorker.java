package dev.slipway.site;

import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls sbatch, for many jobs in one round trip, within the login's limits. */
final class SubmitWorker implements Worker {
  private static final int BATCH = 40;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  private final RemoteShell shell;
  private final JobTracker runs;
  private final LoginSettings settings;
  private final LoginListener listener;
  private final InstantSource clock;
  private final FairQueue turns = new FairQueue();
  private final Deque<Instant> lastMinute = new ArrayDeque<>();

  /** Set when Slurm turns jobs away: until one gets in, they are offered one at a time. */
  private @Nullable BlockingCondition turnedAway;

  private Instant pausedUntil = Instant.MIN;

  SubmitWorker(
      RemoteShell shell,
      JobTracker runs,
      LoginSettings settings,
      LoginListener listener,
      InstantSource clock) {
    this.shell = shell;
    this.runs = runs;
    this.settings = settings;
    this.listener = listener;
    this.clock = clock;
  }

  @Override
  public boolean step() throws IOException {
    if (!runs.anyDue(Lane.SUBMIT)) {
      return false;
    }
    Instant now = clock.instant();
    while (!lastMinute.isEmpty() && lastMinute.getFirst().isBefore(now.minus(MINUTE))) {
      lastMinute.removeFirst();
    }
    int byRate = settings.submitsPerMinute() - lastMinute.size();
    int byCount = settings.maxActiveJobs() - runs.active();
    if (turnedAway != null && now.isBefore(pausedUntil)) {
      runs.block(Lane.SUBMIT, turnedAway);
    } else if (byCount <= 0) {
      throttle(
          "The login has as many jobs in Slurm as maxActiveJobs allows, "
              + settings.maxActiveJobs()
              + ".");
    } else if (byRate <= 0) {
      throttle(
          "The login submits no faster than submitsPerMinute allows, "
              + settings.submitsPerMinute()
              + ".");
    } else {
      int most = Math.min(turnedAway == null ? BATCH : 1, Math.min(byRate, byCount));
      return Worker.run(runs, runs.take(Lane.SUBMIT, most, turns), this::submit);
    }
    return false;
  }

  private void throttle(String message) {
    runs.block(Lane.SUBMIT, BlockingCondition.waiting("Throttled", message));
  }

  private void submit(List<PendingOperation> tasks) throws IOException {
    Calls request = Calls.slurm();
    for (PendingOperation task : tasks) {
      RemoteOperation.Submit submit = (RemoteOperation.Submit) task.operation();
      request.call(
          "submit",
          task.directory(),
          "" + submit.claim(),
          "" + SbatchAnswer.TIMEOUT.toSeconds(),
          submit.dependency());
      request.call("look", task.directory());
    }
    List<Reply> replies;
    try {
      replies = shell.send(request);
    } finally {
      lastMinute.addAll(Collections.nCopies(tasks.size(), clock.instant()));
    }
    for (int i = 0; i < tasks.size(); i++) {
      Reply reply = replies.get(2 * i);
      Reply look = replies.get(2 * i + 1);
      JobRecord.Claim claim = reply.has("submitted") ? Records.read(look).claim() : null;
      runs.finish(tasks.get(i), reply, look, claim == null ? Duration.ZERO : heed(claim));
    }
  }

  /** Takes note of an answer, and returns how long that job should wait before its next try. */
  private Duration heed(JobRecord.Claim claim) {
    SbatchAnswer answer = Records.answer(claim);
    listener.submitted(answer);
    if (answer instanceof SbatchAnswer.NotNow notNow) {
      turnedAway =
          BlockingCondition.waiting(
              "SubmitDeferred", "Slurm is not taking the job for now: " + notNow.why());
      pausedUntil = clock.instant().plus(settings.poll());
      return Collections.min(List.of(settings.poll().multipliedBy(claim.number()), LONGEST_PAUSE));
    }
    turnedAway = null;
    return Duration.ZERO;
  }
}
