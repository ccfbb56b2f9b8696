package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import dev.slipway.remote.RemoteOperation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Creates runs' directories, many in one request. */
record StageWorker(LoginNode node, JobTracker tracker, LoginHealth health, LoginSettings settings)
    implements Worker {
  private static final int BATCH = 100;

  @Override
  public boolean step() throws IOException {
    return health.prepared() && tracker.round(Lane.STAGE, BATCH, job -> true, this::stage);
  }

  private void stage(List<PendingOperation> operations) throws IOException {
    List<JobReply> replies =
        node.stage(
            requireNonNull(health.facts()),
            operations.stream()
                .map(
                    pending ->
                        new LoginNode.NewRun(
                            pending.directory(), (RemoteOperation.Stage) pending.operation()))
                .toList());
    for (int i = 0; i < operations.size(); i++) {
      JobReply reply = replies.get(i);
      if (reply instanceof JobReply.Unprepared) {
        health.unprepared();
      }
      boolean failed =
          reply instanceof JobReply.Made made
              && !made.record().present()
              && !made.record().deleted();
      tracker.finish(operations.get(i), reply, failed ? settings.poll() : Duration.ZERO);
    }
  }
}
