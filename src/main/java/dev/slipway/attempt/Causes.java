package dev.slipway.attempt;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.AttemptEvent.TasksEnd;
import dev.slipway.attempt.TaskReports.Failure;
import org.jspecify.annotations.Nullable;

/** Tells why an attempt's tasks ended, from its signals, its records and the job's log. */
record Causes(RestartPolicy restart, AttemptHistory history) {
  /** Null if Slurm must be asked. */
  @Nullable Cause of(TasksEnd end) {
    return end.terminated() ? ofTerm(end.log(), end.warned()) : unsignalled(end);
  }

  private @Nullable Cause unsignalled(TasksEnd end) {
    TaskReports tasks = end.tasks();
    Cause told =
        tasks.stopped() && history.ordered() != null
            ? history.ordered()
            : notice(end.log(), end.warned());
    if (told != null) {
      return told;
    }
    Failure failure = requireNonNullElse(tasks.failure(), Failure.UNKNOWN);
    boolean clean = requireNonNullElse(failure.exitCode(), end.exitCode()) == 0;
    if (end.warned() && !(clean && tasks.finished())) {
      return Cause.TimeLimit;
    }
    // A grace period before preemption signals the tasks alone, and leaves no notice.
    Standing standing = end.standing();
    if (tasks.stopped() && standing != Standing.RUNNING) {
      return standing == null
          ? null
          : standing == Standing.PREEMPTED ? Cause.Preempted : Cause.Signalled;
    }
    if (tasks.hang() != null) {
      return Cause.Hung;
    }
    if (clean) {
      return tasks.started() ? Cause.Succeeded : Cause.Error;
    }
    if (end.log().outOfMemory()) {
      return Cause.OutOfMemory;
    }
    boolean unlaunched = tasks.failure() == null && end.log().launchFailure() != null;
    return unlaunched || tasks.cutOff() || end.log().stepTimedOut()
        ? Cause.NodeFailure
        : Cause.Error;
  }

  /** What was noted on SIGTERM stands: the requeue that followed may have added a notice. */
  Cause ofTerm(JobLog log, boolean warned) {
    Cause cause = noted();
    cause = cause != null ? cause : history.ordered();
    return cause != null ? cause : requireNonNullElse(notice(log, warned), Cause.Signalled);
  }

  /** Lightning answers the time-limit signal with a requeue of its own, which must count. */
  private @Nullable Cause notice(JobLog log, boolean warned) {
    return warned && log.requeued() && restart.covers(Cause.TimeLimit)
        ? Cause.TimeLimit
        : log.notice();
  }

  @Nullable Cause noted() {
    AttemptHistory.Entry current = history.current();
    return current == null || current.recorded() == Cause.Signalled ? null : current.recorded();
  }
}
