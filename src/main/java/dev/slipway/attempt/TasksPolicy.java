package dev.slipway.attempt;

import static dev.slipway.attempt.Instruction.Verb.AWAIT_SIGNAL;
import static dev.slipway.attempt.Instruction.Verb.BACK_OFF;
import static dev.slipway.attempt.Instruction.Verb.CANCEL;
import static dev.slipway.attempt.Instruction.Verb.CANCEL_IF_PENDING;
import static dev.slipway.attempt.Instruction.Verb.HOLD;
import static dev.slipway.attempt.Instruction.Verb.KEEP_TAIL;
import static dev.slipway.attempt.Instruction.Verb.NOTE;
import static dev.slipway.attempt.Instruction.Verb.QUERY_PREEMPTION;
import static dev.slipway.attempt.Instruction.Verb.REQUEUE;
import static dev.slipway.attempt.Instruction.Verb.RETURN_CLAIM;
import static dev.slipway.attempt.Instruction.Verb.SAY;
import static dev.slipway.attempt.Instruction.Verb.WITHDRAW;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.AttemptEvent.TasksEnd;
import dev.slipway.attempt.JobLog.SrunRefusal;
import dev.slipway.attempt.TaskReports.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@link AttemptPolicy} that ends an attempt of a job with a command or roles. */
record TasksPolicy(RestartPolicy restart, AttemptHistory history) {
  /** A job that the controller forgets this often fails. */
  private static final int MOST_SUBMISSIONS = 5;

  /** The batch script may be killed before its tasks are gone, so this cannot wait for them. */
  List<Instruction> onTerm(JobLog log) {
    Cause cause = causeOfTerm(log);
    Instruction note = NOTE.with(history.name(), "cause=" + cause);
    return needsRequeueAfterTerm(cause) ? List.of(note, REQUEUE.with()) : List.of(note);
  }

  List<Instruction> onEnd(TasksEnd end) {
    TaskReports tasks = end.tasks();
    SrunRefusal refusal =
        end.exitCode() != 0 && !end.terminated() && tasks.silent() ? end.log().refusal() : null;
    if (refusal == SrunRefusal.CONTROLLER_AWAY) {
      return List.of(
          SAY.with("srun could not reach the controller; trying again"), BACK_OFF.with());
    }
    // Slurm signals the tasks and the batch script at about the same time, in either order.
    boolean unexplained = tasks.stopped() || (end.exitCode() != 0 && tasks.failure() == null);
    if (unexplained && !end.terminated() && !end.awaited()) {
      return List.of(AWAIT_SIGNAL.with());
    }
    Failure failure = requireNonNullElse(tasks.failure(), Failure.UNKNOWN);
    int code = requireNonNullElse(failure.exitCode(), end.exitCode());
    Cause cause = end.terminated() ? causeOfTerm(end.log()) : cause(end, code);
    if (cause == null) {
      return List.of(QUERY_PREEMPTION.with());
    }
    if (cause == Cause.Error && refusal == SrunRefusal.JOB_PENDING) {
      return List.of(
          SAY.with(
              "Slurm has this job in its queue again, and no task has begun; this attempt is withdrawn"),
          WITHDRAW.with(),
          AttemptPolicy.REFUSE);
    }
    if (cause == Cause.Error && refusal == SrunRefusal.JOB_FORGOTTEN && maySubmitAgain()) {
      return List.of(
          SAY.with(
              "Slurm has forgotten this job, and no task has begun; it will be submitted again"),
          WITHDRAW.with(),
          RETURN_CLAIM.with(String.valueOf(history.submission())),
          AttemptPolicy.REFUSE);
    }
    List<Instruction> instructions = new ArrayList<>();
    if (code != 0) {
      instructions.add(failure.log() == null ? KEEP_TAIL.with() : KEEP_TAIL.with(failure.log()));
    }
    String diskError = cause == Cause.Succeeded ? null : end.diskError();
    Ending ending = new Ending(history.name(), cause, code, failure, diskError);
    instructions.add(endsTheRun(cause) ? ending.conclude(history) : ending.leaveOpen());
    Instruction.Verb request = request(cause, end.terminated());
    if (request != null) {
      instructions.add(request.with());
    }
    instructions.add(ending.exit());
    return instructions;
  }

  /** Why the tasks ended where no signal has told, or null if Slurm must be asked. */
  private @Nullable Cause cause(TasksEnd end, int code) {
    boolean stopped = end.tasks().stopped();
    Cause told = stopped && history.ordered() != null ? history.ordered() : end.log().notice();
    if (told != null) {
      return told;
    }
    if (end.warned()) {
      return Cause.TimeLimit;
    }
    // A grace period before preemption signals the tasks alone, and leaves no notice.
    if (stopped && !Boolean.FALSE.equals(end.preempting())) {
      return end.preempting() == null ? null : Cause.Preempted;
    }
    if (code == 0) {
      return Cause.Succeeded;
    }
    return end.log().stepTimedOut() ? Cause.NodeFailure : Cause.Error;
  }

  /** What was noted on SIGTERM stands: the requeue that followed may have added a notice. */
  private Cause causeOfTerm(JobLog log) {
    Cause cause = noted();
    cause = cause != null ? cause : history.ordered();
    return cause != null ? cause : requireNonNullElse(log.notice(), Cause.Signalled);
  }

  private @Nullable Cause noted() {
    AttemptHistory.Entry current = history.current();
    return current == null || current.recorded() == Cause.Signalled ? null : current.recorded();
  }

  private boolean endsTheRun(Cause cause) {
    return cause == Cause.Succeeded
        || (cause == Cause.Cancelled && history.cancel())
        || !mayRestart(cause);
  }

  /** What Slurm must be asked to do with the job, if anything. */
  private Instruction.@Nullable Verb request(Cause cause, boolean terminated) {
    if (!mayRestart(cause)) {
      // For these two causes Slurm may have requeued the job of its own accord.
      return cause == Cause.Preempted || cause == Cause.NodeFailure ? CANCEL_IF_PENDING : null;
    }
    if (terminated) {
      return noted() == null && needsRequeueAfterTerm(cause) ? REQUEUE : null;
    }
    return switch (cause) {
      case Cancelled -> CANCEL;
      case Suspended -> HOLD;
      case Error, TimeLimit, Preempted, NodeFailure -> history.cancel() ? null : REQUEUE;
      case Succeeded, Requeued, Signalled, OutOfMemory -> null;
    };
  }

  private boolean needsRequeueAfterTerm(Cause cause) {
    return (cause == Cause.TimeLimit || cause == Cause.Preempted) && mayRestart(cause);
  }

  private boolean mayRestart(Cause cause) {
    return restart.allows(cause, history.counted() + 1);
  }

  /** Only where nothing of the run can have happened: another element's tasks may have begun. */
  private boolean maySubmitAgain() {
    return !history.isArray()
        && history.earlier().isEmpty()
        && !history.cancel()
        && history.submission() > 0
        && history.submission() < MOST_SUBMISSIONS;
  }
}
