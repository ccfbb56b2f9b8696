package dev.slipway.site;

import dev.slipway.remote.RemoteOperation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** Watches the spool, and carries out the operations that need only the file system. */
final class SpoolWorker implements Worker {
  private static final int BATCH = 250;

  private final LoginNode node;
  private final JobTracker tracker;
  private final LoginSettings settings;
  private final InstantSource clock;
  private Instant nextListing = Instant.MIN;

  SpoolWorker(LoginNode node, JobTracker tracker, LoginSettings settings, InstantSource clock) {
    this.node = node;
    this.tracker = tracker;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public boolean step() throws IOException {
    if (!clock.instant().isBefore(nextListing)) {
      nextListing = clock.instant().plus(settings.filePoll());
      for (String stateDir : tracker.activeStateDirs()) {
        tracker.stale(node.news(stateDir));
      }
    }
    return tracker.round(Lane.FILES, BATCH, job -> true, this::carryOut);
  }

  private void carryOut(List<PendingOperation> operations) throws IOException {
    List<PendingOperation> asked = new ArrayList<>();
    for (PendingOperation pending : operations) {
      if (pending.operation() instanceof RemoteOperation.Fetch fetch) {
        tracker.fetched(pending, fetch, node.fetch(fetch));
      } else {
        asked.add(pending);
      }
    }
    List<JobReply> replies = node.call(asked.stream().map(SpoolWorker::call).toList());
    for (int i = 0; i < asked.size(); i++) {
      tracker.finish(asked.get(i), replies.get(i), Duration.ZERO);
    }
  }

  private static JobCall call(PendingOperation pending) {
    if (pending.operation() instanceof RemoteOperation.Finish finish) {
      return new JobCall.Finish(pending.directory(), finish.verdict());
    }
    return pending.operation() instanceof RemoteOperation.Discard
        ? new JobCall.Discard(pending.directory())
        : new JobCall.Look(pending.directory());
  }
}
