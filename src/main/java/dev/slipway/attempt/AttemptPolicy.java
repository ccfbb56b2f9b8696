package dev.slipway.attempt;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why an attempt ended, and what happens next. The job's program applies it on the job's own node,
 * so that it holds while Kubernetes is down.
 */
public final class AttemptPolicy {
  private AttemptPolicy() {}

  /**
   * Decides.
   *
   * @param restart null for a script that leaves requeueing to Slurm
   */
  public static AttemptDecision decide(
      @Nullable RestartPolicy restart, AttemptHistory history, AttemptEvent event) {
    if (event instanceof AttemptEvent.TasksStart start) {
      return new StartPolicy(restart, history).ofTasks(start.nodes());
    } else if (event instanceof AttemptEvent.ScriptStart start) {
      return new StartPolicy(restart, history).ofScript(start.holdRefused());
    } else if (event instanceof AttemptEvent.NoSpace noSpace) {
      return new StartPolicy(restart, history).withNoSpace(noSpace.diskError());
    } else if (event instanceof AttemptEvent.Waited) {
      return new StartPolicy(restart, history).afterWaiting();
    }
    if (history.isOvertaken()) {
      return AttemptDecision.refuse(new Effect.Say("a later start has taken this one's place"));
    } else if (event instanceof AttemptEvent.BuildFailure build) {
      TaskReports.Failure failure = new TaskReports.Failure(null, null, null, null, build.why());
      Ending ending =
          new Ending(history.name(), Cause.BuildFailed, null, failure, build.diskError());
      return AttemptDecision.of(ending.exit(), new Effect.KeepTail(null), ending.conclude(history));
    } else if (event instanceof AttemptEvent.ScriptEnd end) {
      return new ScriptPolicy(restart, history).onEnd(end.end(), end.node());
    } else if (event instanceof AttemptEvent.NothingLeft) {
      Ending ending =
          new Ending(history.name(), Cause.Succeeded, 0, TaskReports.Failure.UNKNOWN, null);
      return AttemptDecision.of(ending.exit(), ending.conclude(history));
    }
    TasksPolicy tasks = new TasksPolicy(requireNonNull(restart), history);
    return event instanceof AttemptEvent.WorkersEnd workers
        ? tasks.onEnd(workers.end(), workers.backlog())
        : tasks.onEnd((AttemptEvent.TasksEnd) event, null);
  }

  /**
   * What to do at once on SIGTERM, since the program may be killed before the workload is gone.
   *
   * @param warned whether the job has been warned of its time limit
   */
  public static List<Effect> onTerm(
      @Nullable RestartPolicy restart, AttemptHistory history, boolean warned, JobLog log) {
    if (history.isOvertaken()) {
      return List.of();
    }
    return restart == null
        ? List.of(new Effect.NoteCause(Cause.Signalled))
        : new TasksPolicy(restart, history).onTerm(warned, log);
  }
}
