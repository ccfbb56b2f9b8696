package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import dev.slipway.launch.RemoteOperation;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Creates job directories, many in one archive. */
final class StageWorker implements Worker {
  private static final int BATCH = 100;

  private final RemoteShell shell;
  private final JobTracker runs;
  private final LoginHealth connection;
  private final LoginSettings settings;
  private final FairQueue turns = new FairQueue();

  StageWorker(RemoteShell shell, JobTracker runs, LoginHealth connection, LoginSettings settings) {
    this.shell = shell;
    this.runs = runs;
    this.connection = connection;
    this.settings = settings;
  }

  @Override
  public boolean step() throws IOException {
    return connection.prepared()
        && Worker.run(runs, runs.take(Lane.STAGE, BATCH, turns), this::stage);
  }

  private void stage(List<PendingOperation> tasks) throws IOException {
    SiteFacts facts = requireNonNull(connection.facts());
    List<String> arguments = new ArrayList<>(List.of(facts.stateDir(), facts.initDir()));
    tasks.forEach(task -> arguments.add(task.directory().key()));
    Calls request = Calls.files().call("stage", arguments);
    tasks.forEach(task -> request.call("look", task.directory()));
    List<Reply> replies = shell.send(request, out -> pack(tasks, out), settings.patience());
    Reply staged = replies.get(0);
    if (staged.has("unprepared")) {
      connection.unprepared();
    }
    for (int i = 0; i < tasks.size(); i++) {
      runs.finish(
          tasks.get(i),
          staged,
          replies.get(i + 1),
          staged.error() == null ? Duration.ZERO : settings.poll());
    }
  }

  private static void pack(List<PendingOperation> tasks, OutputStream out) throws IOException {
    try (Archive archive = new Archive(out)) {
      for (PendingOperation task : tasks) {
        RemoteOperation.Stage stage = (RemoteOperation.Stage) task.operation();
        String key = task.directory().key();
        for (Map.Entry<String, byte[]> file : stage.records().entrySet()) {
          archive.add(
              "records/" + key + "/" + file.getKey(),
              file.getValue(),
              file.getKey().equals("script") ? 0700 : 0600);
        }
        for (Map.Entry<String, byte[]> file : stage.secrets().entrySet()) {
          archive.add("secrets/" + key + "/" + file.getKey(), file.getValue(), 0600);
        }
      }
    }
  }
}
