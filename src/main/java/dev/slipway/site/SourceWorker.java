package dev.slipway.site;

import dev.slipway.remote.RemoteOperation;
import java.io.IOException;
import java.time.Duration;

/** Gives runs their sources, one at a time. That may take minutes, so it has a lane to itself. */
record SourceWorker(LoginNode node, JobTracker tracker, LoginSettings settings) implements Worker {

  @Override
  public boolean step() throws IOException {
    return tracker.round(Lane.SOURCE, 1, job -> true, taken -> unpack(taken.get(0)));
  }

  private void unpack(PendingOperation pending) throws IOException {
    if (pending.operation() instanceof RemoteOperation.TakeOver earlier) {
      JobReply reply = node.takeOver(pending.directory(), earlier);
      tracker.finish(
          pending, reply, reply instanceof JobReply.Busy ? settings.poll() : Duration.ZERO);
      return;
    }
    RemoteOperation.Unpack unpack = (RemoteOperation.Unpack) pending.operation();
    tracker.finish(pending, node.unpack(pending.directory(), unpack.origin()), Duration.ZERO);
  }
}
