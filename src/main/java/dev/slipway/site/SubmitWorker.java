package dev.slipway.site;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Calls sbatch, for many jobs in one request, within the login's limits. */
final class SubmitWorker implements Worker {
  private static final int BATCH = 40;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  private final LoginNode node;
  private final JobTracker tracker;
  private final LoginSettings settings;
  private final LoginListener listener;
  private final InstantSource clock;
  private final Deque<Instant> callsOfLastMinute = new ArrayDeque<>();

  /** Until when the jobs that Slurm turned away with these words are not offered again. */
  private final Map<String, Instant> deferredUntil = new HashMap<>();

  /** Set when Slurm takes no job at all: until one gets in, they are offered one at a time. */
  private @Nullable BlockingCondition closed;

  private Instant closedUntil = Instant.MIN;

  SubmitWorker(
      LoginNode node,
      JobTracker tracker,
      LoginSettings settings,
      LoginListener listener,
      InstantSource clock) {
    this.node = node;
    this.tracker = tracker;
    this.settings = settings;
    this.listener = listener;
    this.clock = clock;
  }

  @Override
  public boolean step() throws IOException {
    if (!tracker.anyWaiting(Lane.SUBMIT)) {
      return false;
    }
    if (tracker.round(Lane.SUBMIT, BATCH, TrackedJob::isKept, this::join)) {
      return true;
    }
    Instant now = clock.instant();
    while (!callsOfLastMinute.isEmpty()
        && callsOfLastMinute.getFirst().isBefore(now.minus(MINUTE))) {
      callsOfLastMinute.removeFirst();
    }
    deferredUntil.values().removeIf(until -> !now.isBefore(until));
    int byRate = settings.submitsPerMinute() - callsOfLastMinute.size();
    int byCount = settings.maxActiveJobs() - tracker.active();
    if (closed != null && now.isBefore(closedUntil)) {
      tracker.block(Lane.SUBMIT, closed);
    } else if (byCount <= 0) {
      throttle("has as many jobs in Slurm as maxActiveJobs allows, " + settings.maxActiveJobs());
    } else if (byRate <= 0) {
      throttle("submits no faster than submitsPerMinute allows, " + settings.submitsPerMinute());
    } else {
      int most = Math.min(closed == null ? BATCH : 1, Math.min(byRate, byCount));
      // A job that Slurm has turned away goes after all others, and alone.
      return tracker.round(Lane.SUBMIT, most, job -> job.deferral() == null, this::submit)
          || tracker.round(
              Lane.SUBMIT, 1, job -> !deferredUntil.containsKey(job.deferral()), this::submit);
    }
    return false;
  }

  /** A job that joins a kept allocation asks nothing of Slurm, so no limit holds it back. */
  private void join(List<PendingOperation> operations) throws IOException {
    List<JobReply> replies = node.call(operations.stream().map(SubmitWorker::call).toList());
    for (int i = 0; i < operations.size(); i++) {
      tracker.finish(operations.get(i), replies.get(i), Duration.ZERO);
    }
  }

  private void throttle(String limit) {
    tracker.block(
        Lane.SUBMIT, BlockingCondition.waiting(Reason.Throttled, "The login " + limit + "."));
  }

  private void submit(List<PendingOperation> operations) throws IOException {
    List<JobReply> replies;
    try {
      replies = node.call(operations.stream().map(SubmitWorker::call).toList());
    } catch (IOException e) {
      // Unless the login itself failed, any of the calls may have been made.
      int unknown = e instanceof LoginException ? 0 : operations.size();
      callsOfLastMinute.addAll(Collections.nCopies(unknown, clock.instant()));
      throw e;
    }
    for (int i = 0; i < operations.size(); i++) {
      JobReply reply = replies.get(i);
      Duration pause =
          reply instanceof JobReply.Made made && made.calledSbatch()
              ? heed(made.record().claim())
              : Duration.ZERO;
      tracker.finish(operations.get(i), reply, pause);
    }
  }

  private static JobCall call(PendingOperation pending) {
    RemoteOperation.Submit submit = (RemoteOperation.Submit) pending.operation();
    return new JobCall.Submit(pending.directory(), submit.claim(), submit.dependency());
  }

  /** Takes note of a call, and returns how long that job should wait before its next. */
  private Duration heed(JobRecord.@Nullable Claim claim) {
    Instant now = clock.instant();
    callsOfLastMinute.add(now);
    if (claim == null) {
      return Duration.ZERO;
    }
    listener.submitted(claim.answer());
    closed = null;
    if (!(claim.answer() instanceof SbatchAnswer.NotNow notNow)) {
      return Duration.ZERO;
    }
    if (notNow.anyJob()) {
      closed = BlockingCondition.deferred(notNow);
      closedUntil = now.plus(settings.poll());
    } else {
      deferredUntil.put(notNow.why(), now.plus(settings.poll()));
    }
    return Collections.min(List.of(settings.poll().multipliedBy(claim.number()), LONGEST_PAUSE));
  }
}
