package dev.slipway.site;

import dev.slipway.launch.Order;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/** Watches the spool, and carries out the orders that need only the file system. */
final class Filing implements Work {
  private static final int BATCH = 250;

  private final RemoteShell shell;
  private final Runs runs;
  private final LoginSettings settings;
  private final InstantSource clock;
  private final Turns turns = new Turns();
  private Instant nextListing = Instant.MIN;

  Filing(RemoteShell shell, Runs runs, LoginSettings settings, InstantSource clock) {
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
    return Work.run(runs, runs.take(Lane.FILES, BATCH, turns), this::carryOut);
  }

  private void carryOut(List<Task> tasks) throws IOException {
    Calls request =
        Calls.files()
            .call("clear_spool", tasks.stream().map(task -> task.directory().spool()).toList());
    for (Task task : tasks) {
      if (task.order() instanceof Order.Finish finish) {
        request.call("finish", task.directory(), finish.verdict());
      } else {
        request.call(task.order() instanceof Order.Discard ? "discard" : "true", task.directory());
      }
      request.call("look", task.directory());
    }
    List<Reply> replies = shell.send(request);
    for (int i = 0; i < tasks.size(); i++) {
      runs.finish(tasks.get(i), replies.get(2 * i + 1), replies.get(2 * i + 2), Duration.ZERO);
    }
  }
}
