package dev.slipway.site;

import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.ControllerError;
import dev.slipway.slurm.QueueEntry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * Cancels, holds, releases, revives and changes jobs. It marks their directories, lists the queue,
 * and acts only on the ids listed with their scripts, so a stranger's job that reuses an id is
 * never touched.
 */
record ControlWorker(LoginNode node, JobTracker tracker, LoginSettings settings) implements Worker {
  private static final int BATCH = 100;

  @Override
  public boolean step() throws IOException {
    return tracker.round(Lane.QUEUE, BATCH, job -> true, this::carryOut);
  }

  private void carryOut(List<PendingOperation> operations) throws IOException {
    List<JobReply> marks = node.call(operations.stream().map(ControlWorker::mark).toList());
    QueueSearch queue = node.queue();
    List<PendingOperation> marked = new ArrayList<>();
    List<JobCall> commands = new ArrayList<>();
    for (int i = 0; i < operations.size(); i++) {
      PendingOperation pending = operations.get(i);
      if (!(marks.get(i) instanceof JobReply.Made made) || made.error() != null) {
        finish(pending, marks.get(i));
      } else if (queue.error() != null) {
        finish(pending, new JobReply.Made(made.record(), false, queue.error()));
      } else {
        marked.add(pending);
        commands.add(command(pending, made.record(), queue));
      }
    }
    List<JobReply> replies = node.call(commands);
    for (int i = 0; i < marked.size(); i++) {
      finish(marked.get(i), answered(marked.get(i), replies.get(i)));
    }
  }

  /**
   * A refusal to revive a job is an answer, which the next poll shows, and is not asked for again.
   */
  private static JobReply answered(PendingOperation pending, JobReply reply) {
    return pending.operation() instanceof RemoteOperation.Revive
            && reply instanceof JobReply.Made made
            && made.error() != null
            && ControllerError.in(made.error()) == null
        ? new JobReply.Made(made.record(), false, null)
        : reply;
  }

  private void finish(PendingOperation pending, JobReply reply) {
    boolean failed = reply instanceof JobReply.Made made && made.error() != null;
    tracker.finish(pending, reply, failed ? settings.poll() : Duration.ZERO);
  }

  private static JobCall mark(PendingOperation pending) {
    if (pending.operation() instanceof RemoteOperation.Stop stop) {
      return new JobCall.Mark(pending.directory(), stop.halt());
    }
    return pending.operation() instanceof RemoteOperation.Finish finish
        ? new JobCall.Finish(pending.directory(), finish.verdict())
        : new JobCall.Look(pending.directory());
  }

  private static JobCall command(PendingOperation pending, JobRecord record, QueueSearch queue) {
    JobDirectory directory = pending.directory();
    List<QueueEntry> entries = queue.of(directory);
    if (pending.operation() instanceof RemoteOperation.Update update) {
      return new JobCall.Update(directory, UpdatePlan.of(update, record, entries, queue.takenAt()));
    }
    List<String> waiting = QueueEntry.targets(entries, QueueEntry::waiting);
    List<String> running = QueueEntry.targets(entries, QueueEntry::running);
    if (pending.operation() instanceof RemoteOperation.Resume) {
      // While tasks still run, the batch script's own hold is yet to come.
      return running.isEmpty()
          ? new JobCall.Resume(directory, QueueEntry.targets(entries, entry -> !entry.ended()))
          : new JobCall.Look(directory);
    }
    Map<JobCall.SlurmAction, List<String>> targets = new EnumMap<>(JobCall.SlurmAction.class);
    if (pending.operation() instanceof RemoteOperation.Stop stop) {
      boolean cancel = stop.halt() == RemoteOperation.Halt.CANCEL;
      JobCall.SlurmAction forced =
          cancel ? JobCall.SlurmAction.CANCEL : JobCall.SlurmAction.REQUEUE;
      add(targets, cancel ? JobCall.SlurmAction.CANCEL : JobCall.SlurmAction.HOLD, waiting);
      // A packed array's workers watch for the mark, and let short elements end.
      if (!stop.polite() || record.packed() == null) {
        add(
            targets,
            stop.polite() && record.hasTasks() ? JobCall.SlurmAction.TERMINATE : forced,
            running);
      }
    } else if (pending.operation() instanceof RemoteOperation.Revive revive) {
      add(
          targets,
          JobCall.SlurmAction.REVIVE,
          QueueEntry.targets(entries, new HashSet<>(revive.rows())::contains));
    } else {
      add(targets, JobCall.SlurmAction.CANCEL, waiting);
    }
    return targets.isEmpty()
        ? new JobCall.Look(directory)
        : new JobCall.Control(directory, targets);
  }

  private static void add(
      Map<JobCall.SlurmAction, List<String>> targets,
      JobCall.SlurmAction action,
      List<String> jobs) {
    if (!jobs.isEmpty()) {
      targets.computeIfAbsent(action, any -> new ArrayList<>()).addAll(jobs);
    }
  }
}
