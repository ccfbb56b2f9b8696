package dev.slipway.site;

import dev.slipway.launch.RemoteOperation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/** Watches the spool, and carries out the orders that need only the file system. */
final class SpoolWorker implements Worker {
  private static final int BATCH = 250;

  private final RemoteShell shell;
  private final JobTracker runs;
  private final LoginSettings settings;
  private final InstantSource clock;
  private final FairQueue turns = new FairQueue();
  private Instant nextListing = Instant.MIN;

  SpoolWorker(RemoteShell shell, JobTracker runs, LoginSettings settings, InstantSource clock) {
    this.shell = shell;
    this.runs = runs;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public boolean step() throws IOException {
    if (!clock.instant().isBefore(nextListing)) {
      nextListing = clock.instant().plus(settings.filePoll());
      for (String stateDir : runs.activeStateDirs()) {
        runs.stale(
            shell.send(Calls.files().call("list_spool", stateDir)).get(0).raw("keys").lines());
      }
    }
    return Worker.run(runs, runs.take(Lane.FILES, BATCH, turns), this::carryOut);
  }

  private void carryOut(List<PendingOperation> tasks) throws IOException {
    Calls request =
        Calls.files()
            .call("clear_spool", tasks.stream().map(task -> task.directory().spool()).toList());
    for (PendingOperation task : tasks) {
      if (task.operation() instanceof RemoteOperation.Finish finish) {
        request.call("finish", task.directory(), finish.verdict());
      } else {
        request.call(
            task.operation() instanceof RemoteOperation.Discard ? "discard" : "true",
            task.directory());
      }
      request.call("look", task.directory());
    }
    List<Reply> replies = shell.send(request);
    for (int i = 0; i < tasks.size(); i++) {
      runs.finish(tasks.get(i), replies.get(2 * i + 1), replies.get(2 * i + 2), Duration.ZERO);
    }
  }
}
