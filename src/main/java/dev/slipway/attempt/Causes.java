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
    if (end.warned()) {
      return Cause.TimeLimit;
    }
    // A grace period before preemption signals the tasks alone, and leaves no notice.
    if (tasks.stopped() && !Boolean.FALSE.equals(end.preempting())) {
      return end.preempting() == null ? null : Cause.Preempted;
    }
    if (tasks.hang() != null) {
      return Cause.Hung;
    }
    Failure failure = requireNonNullElse(tasks.failure(), Failure.UNKNOWN);
    if (requireNonNullElse(failure.exitCode(), end.exitCode()) == 0) {
      return Cause.Succeeded;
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
