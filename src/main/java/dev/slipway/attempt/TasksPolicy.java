package dev.slipway.attempt;

import static dev.slipway.attempt.Instruction.Verb.AWAIT_SIGNAL;
import static dev.slipway.attempt.Instruction.Verb.BACK_OFF;
import static dev.slipway.attempt.Instruction.Verb.CANCEL;
import static dev.slipway.attempt.Instruction.Verb.CANCEL_IF_PENDING;
import static dev.slipway.attempt.Instruction.Verb.EXCLUDE;
import static dev.slipway.attempt.Instruction.Verb.HOLD;
import static dev.slipway.attempt.Instruction.Verb.KEEP_TAIL;
import static dev.slipway.attempt.Instruction.Verb.NOTE;
import static dev.slipway.attempt.Instruction.Verb.QUERY_PREEMPTION;
import static dev.slipway.attempt.Instruction.Verb.REQUEUE;
import static dev.slipway.attempt.Instruction.Verb.RESTART;
import static dev.slipway.attempt.Instruction.Verb.RETURN_CLAIM;
import static dev.slipway.attempt.Instruction.Verb.SAY;
import static dev.slipway.attempt.Instruction.Verb.SURVEY;
import static dev.slipway.attempt.Instruction.Verb.TEST_EXCLUSION;
import static dev.slipway.attempt.Instruction.Verb.WITHDRAW;

import dev.slipway.attempt.AttemptEvent.TasksEnd;
import dev.slipway.attempt.JobLog.SrunRefusal;
import dev.slipway.slurm.HostRanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The part of {@link AttemptPolicy} that ends an attempt of a job with a command or roles. */
record TasksPolicy(RestartPolicy restart, AttemptHistory history) {
  /** A job that the controller forgets this often fails. */
  private static final int MOST_SUBMISSIONS = 5;

  /** The batch script may be killed before its tasks are gone, so this cannot wait for them. */
  List<Instruction> onTerm(AttemptEvent.Terminating term) {
    Cause cause = causes().ofTerm(term.log(), term.warned());
    Instruction note = NOTE.with(history.name(), "cause=" + cause);
    return needsRequeue(cause, term.log()) && mayRestart(cause, null)
        ? List.of(note, REQUEUE.with())
        : List.of(note);
  }

  List<Instruction> onEnd(TasksEnd end) {
    if (history.current() != null && history.current().superseded()) {
      return List.of(SAY.with("a later attempt has taken this one's place"), AttemptPolicy.REFUSE);
    }
    TaskReports tasks = end.tasks();
    SrunRefusal refusal =
        end.exitCode() != 0 && !end.terminated() && tasks.silent() && end.nodes().unfit().isEmpty()
            ? end.log().refusal()
            : null;
    if (refusal == SrunRefusal.CONTROLLER_AWAY) {
      return List.of(
          SAY.with("srun could not reach the controller; trying again"), BACK_OFF.with());
    }
    // Slurm signals the tasks and the batch script at about the same time, in either order.
    boolean unexplained = tasks.stopped() || (end.exitCode() != 0 && tasks.failure() == null);
    if (unexplained && !end.terminated() && !end.awaited()) {
      return List.of(AWAIT_SIGNAL.with());
    }
    Cause cause = causes().of(end);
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
    // srun's exit code would pass for the workload's. With no such record, the run ends as Lost.
    if (cause == Cause.Error
        && refusal == SrunRefusal.JOB_FORGOTTEN
        && restart.inPlace()
        && history.previous() != null) {
      return List.of(
          SAY.with("Slurm has forgotten this job between two attempts; this one is withdrawn"),
          WITHDRAW.with(),
          AttemptPolicy.REFUSE);
    }

    Diagnosis found = Diagnosis.of(cause, end);
    return needsSurvey(found, end) ? List.of(SURVEY.with()) : follow(found, end);
  }

  /** Records the end, and goes on in place, by a requeue, or not at all. */
  private List<Instruction> follow(Diagnosis found, TasksEnd end) {
    Cause cause = found.cause();
    Ending ending = found.ending(history.name(), end);
    List<Instruction> instructions = new ArrayList<>();
    if (!Objects.equals(found.exitCode(), 0)) {
      String log = found.failure().log();
      instructions.add(log == null ? KEEP_TAIL.with() : KEEP_TAIL.with(log));
    }
    if (cause == Cause.Succeeded || !mayRestart(found)) {
      instructions.add(ending.conclude(history));
      // Slurm, or the workload, may have requeued the job of its own accord.
      if (cause == Cause.Preempted || cause == Cause.NodeFailure || end.log().requeued()) {
        instructions.add(CANCEL_IF_PENDING.with());
      }
      instructions.add(ending.exit());
      return instructions;
    }

    NextAttempt next = new NextAttempt(restart, found.addedTo(history), end.nodes());
    List<String> chosen =
        keepsItsAllocation(cause, end) && restart.inPlace()
            ? next.among(end.nodes().usable())
            : List.of();
    String suspects = HostRanges.of(next.suspects());
    boolean leaves = chosen.isEmpty() || next.shuns(chosen);
    Boolean excludable = end.nodes().excludable();
    if (leaves
        && cause.isFailure()
        && !history.cancel()
        && next.concernsSlurm()
        && excludable == null) {
      return List.of(TEST_EXCLUSION.with(suspects));
    }
    boolean excludes = leaves && Boolean.TRUE.equals(excludable);
    if (!chosen.isEmpty() && !excludes) {
      int wait = Math.max(next.leaseSeconds(), next.backOffSeconds());
      instructions.add(ending.with("inPlace", "1").leaveOpen());
      instructions.add(
          SAY.with(
              "attempt "
                  + history.number()
                  + " ended as "
                  + cause
                  + "; the next starts in place"
                  + (wait == 0 ? "" : " in " + wait + " s")));
      instructions.add(RESTART.with().and(next.arguments(history.number() + 1, chosen, wait)));
      return instructions;
    }

    Ending last = ending.with("excluded", excludes ? suspects : "");
    instructions.add(
        cause == Cause.Cancelled && history.cancel() ? last.conclude(history) : last.leaveOpen());
    Instruction.Verb request = request(cause, end);
    if (request != null) {
      instructions.add(request.with());
    }
    if (excludes) {
      instructions.add(EXCLUDE.with(suspects));
    }
    instructions.add(ending.exit());
    return instructions;
  }

  /** The survey also finds a dead node before Slurm does, and so may change the cause. */
  private boolean needsSurvey(Diagnosis found, TasksEnd end) {
    boolean wanted =
        restart.inPlace() || (restart.excludeSuspectNodes() && found.cause() == Cause.NodeFailure);
    return wanted
        && end.nodes().survey() == null
        && keepsItsAllocation(found.cause(), end)
        && !found.hopeless()
        && (mayRestart(found) || mayRestart(Cause.NodeFailure, null) || end.tasks().cutOff());
  }

  private boolean keepsItsAllocation(Cause cause, TasksEnd end) {
    return cause.isFailure() && !end.terminated() && !end.warned() && history.ordered() == null;
  }

  /** What Slurm must be asked to do with a job that may go on, if anything. */
  private Instruction.@Nullable Verb request(Cause cause, TasksEnd end) {
    if (end.terminated()) {
      return causes().noted() == null && needsRequeue(cause, end.log()) ? REQUEUE : null;
    }
    return switch (cause) {
      case Cancelled -> CANCEL;
      case Suspended -> HOLD;
      case Error, OutOfMemory, Hung, TimeLimit, Preempted, NodeFailure ->
          history.cancel() || end.log().requeued() ? null : REQUEUE;
      case Succeeded, Requeued, Signalled -> null;
    };
  }

  /** Whether a job that has had SIGTERM would otherwise end. */
  private static boolean needsRequeue(Cause cause, JobLog log) {
    return (cause == Cause.TimeLimit || cause == Cause.Preempted) && !log.requeued();
  }

  private Causes causes() {
    return new Causes(restart, history);
  }

  private boolean mayRestart(Diagnosis found) {
    return !found.hopeless() && mayRestart(found.cause(), found.exitCode());
  }

  private boolean mayRestart(Cause cause, @Nullable Integer exitCode) {
    return restart.allows(cause, exitCode, history.counted() + 1);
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
