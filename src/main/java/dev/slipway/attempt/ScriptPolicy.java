package dev.slipway.attempt;

import dev.slipway.attempt.AttemptEvent.TasksEnd;
import dev.slipway.attempt.TaskReports.Failure;
import org.jspecify.annotations.Nullable;

/** The part of {@link AttemptPolicy} that ends an attempt of a user's script. */
record ScriptPolicy(@Nullable RestartPolicy restart, AttemptHistory history) {
  /** A script that requeues or cancels itself can exit before Slurm's signal arrives. */
  AttemptDecision onEnd(TasksEnd end, String node) {
    if (!end.terminated() && end.standing() == null) {
      return AttemptDecision.ask(Next.Question.STANDING);
    }
    boolean undisturbed =
        !end.terminated()
            && (end.standing() == Standing.RUNNING || end.standing() == Standing.FORGOTTEN);
    Failure failure =
        end.exitCode() != 0
            ? new Failure(end.exitCode(), null, node, null, null)
            : end.tasks().started() ? null : Failure.neverStarted(node);
    return restart == null
        ? leaveToSlurm(end, undisturbed, failure)
        : new TasksPolicy(restart, history).onEnd(asOneTask(end, undisturbed, failure), null);
  }

  /**
   * The log is the script's own output, so it tells something only of a job that is being stopped.
   */
  private static TasksEnd asOneTask(TasksEnd end, boolean undisturbed, @Nullable Failure failure) {
    TaskReports task =
        new TaskReports(true, true, end.tasks().finished(), !undisturbed, false, failure, null);
    return new TasksEnd(
        end.exitCode(),
        end.terminated(),
        end.warned(),
        true,
        end.standing(),
        task,
        end.nodes(),
        undisturbed ? new JobLog("") : end.log(),
        end.diskError());
  }

  /** Slurm may yet requeue a job that it has disturbed, and it alone can say how that one ends. */
  private AttemptDecision leaveToSlurm(
      TasksEnd end, boolean undisturbed, @Nullable Failure failure) {
    boolean cutShort = end.warned() && !end.tasks().finished();
    Cause cause;
    if (!undisturbed) {
      cause = end.standing() == Standing.PREEMPTED ? Cause.Preempted : Cause.Signalled;
    } else if (failure != null) {
      cause = Cause.Error;
    } else {
      cause = cutShort ? Cause.TimeLimit : Cause.Succeeded;
    }
    Ending ending =
        failure == null
            ? new Ending(history.name(), cause, 0, Failure.UNKNOWN, null)
            : new Ending(history.name(), cause, failure.exitCode(), failure, end.diskError());
    Effect record = undisturbed ? ending.conclude(history) : ending.leaveOpen();
    if (failure != null) {
      return AttemptDecision.of(ending.exit(), new Effect.KeepTail(null), record);
    }
    boolean mayHaveSucceeded = cause == Cause.Signalled && !cutShort;
    return AttemptDecision.of(mayHaveSucceeded ? new Next.Exit(0) : ending.exit(), record);
  }
}
