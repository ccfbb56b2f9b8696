package dev.slipway.site;

import dev.slipway.launch.RemoteOperation;
import dev.slipway.slurm.QueueEntry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Cancels, holds and releases jobs. It marks their directories, lists the queue, and acts only on
 * the ids listed with their scripts, so a stranger's job that reuses an id is never touched.
 */
final class ControlWorker implements Worker {
  private static final int BATCH = 100;

  private final RemoteShell shell;
  private final JobTracker runs;
  private final LoginSettings settings;
  private final FairQueue turns = new FairQueue();

  ControlWorker(RemoteShell shell, JobTracker runs, LoginSettings settings) {
    this.shell = shell;
    this.runs = runs;
    this.settings = settings;
  }

  @Override
  public boolean step() throws IOException {
    return Worker.run(runs, runs.take(Lane.QUEUE, BATCH, turns), this::carryOut);
  }

  private void carryOut(List<PendingOperation> tasks) throws IOException {
    Calls marks = Calls.slurm();
    tasks.forEach(task -> mark(task, marks));
    boolean needsQueue =
        tasks.stream().anyMatch(task -> !(task.operation() instanceof RemoteOperation.Fetch));
    List<Reply> marked = shell.send(needsQueue ? QueueSearch.addTo(marks) : marks);
    QueueSearch queue =
        needsQueue
            ? QueueSearch.read(marked.get(tasks.size()))
            : new QueueSearch(Map.of(), Instant.EPOCH, null);

    Calls commands = Calls.slurm();
    List<Integer> firstCalls = new ArrayList<>();
    for (int i = 0; i < tasks.size(); i++) {
      PendingOperation task = tasks.get(i);
      firstCalls.add(commands.verbs().size());
      if (queue.error() == null) {
        command(task, marked.get(i), queue.of(task.directory()), commands);
      }
      commands.call("look", task.directory());
    }
    firstCalls.add(commands.verbs().size());
    List<Reply> replies = shell.send(commands);

    for (int i = 0; i < tasks.size(); i++) {
      int look = firstCalls.get(i + 1) - 1;
      Reply outcome =
          queue.error() != null && !(tasks.get(i).operation() instanceof RemoteOperation.Fetch)
              ? new Reply(Map.of("error", queue.error()))
              : replies.subList(firstCalls.get(i), look).stream()
                  .filter(reply -> reply.error() != null)
                  .findFirst()
                  .orElse(marked.get(i));
      runs.finish(
          tasks.get(i),
          outcome,
          replies.get(look),
          outcome.error() == null ? Duration.ZERO : settings.poll());
    }
  }

  private static void mark(PendingOperation task, Calls request) {
    RemoteOperation operation = task.operation();
    if (operation instanceof RemoteOperation.Stop stop) {
      request.call(
          "mark",
          task.directory(),
          stop.halt() == RemoteOperation.Halt.CANCEL ? "cancel" : "suspend");
    } else if (operation instanceof RemoteOperation.Finish finish) {
      request.call("finish", task.directory(), finish.verdict());
    } else if (operation instanceof RemoteOperation.Fetch fetch) {
      request.call("fetch", fetch.workingDir(), fetch.path(), "" + fetch.mostBytes());
    } else {
      request.call("true");
    }
  }

  private static void command(
      PendingOperation task, Reply marked, List<QueueEntry> entries, Calls request) {
    List<String> waiting = targets(entries, QueueEntry::waiting);
    List<String> running = targets(entries, QueueEntry::running);
    RemoteOperation operation = task.operation();
    if (operation instanceof RemoteOperation.Stop stop) {
      boolean cancel = stop.halt() == RemoteOperation.Halt.CANCEL;
      control(request, cancel ? List.of("scancel") : List.of("scontrol", "uhold"), waiting);
      control(
          request,
          stop.polite() && Records.read(marked).hasTasks()
              ? List.of("scancel", "--signal=TERM")
              : cancel ? List.of("scancel") : List.of("scontrol", "requeuehold"),
          running);
    } else if (operation instanceof RemoteOperation.Finish) {
      control(request, List.of("scancel"), waiting);
    } else if (operation instanceof RemoteOperation.Resume && running.isEmpty()) {
      // While tasks still run, the batch script's own hold is yet to come.
      request.call(
          "resume",
          task.directory(),
          targets(entries, entry -> !entry.ended()).toArray(String[]::new));
    }
  }

  private static void control(Calls request, List<String> command, List<String> targets) {
    if (!targets.isEmpty()) {
      request.call("control", Stream.concat(command.stream(), targets.stream()).toList());
    }
  }

  private static List<String> targets(List<QueueEntry> entries, Predicate<QueueEntry> which) {
    return entries.stream().filter(which).map(QueueEntry::target).distinct().toList();
  }
}
