package dev.slipway.attempt;

import dev.slipway.attempt.AttemptEvent.TasksEnd;
import dev.slipway.attempt.Effect.Control;
import dev.slipway.attempt.JobLog.SrunRefusal;
import dev.slipway.attempt.Next.Question;
import dev.slipway.slurm.HostRanges;
import dev.slipway.slurm.TimeLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The part of {@link AttemptPolicy} that ends an attempt of a job with a command or roles. */
record TasksPolicy(RestartPolicy restart, AttemptHistory history) {
  /** A job that the controller forgets this often fails. */
  private static final int MOST_SUBMISSIONS = 5;

  private static final int RETRY_SECONDS = 5;

  List<Effect> onTerm(boolean warned, JobLog log) {
    Cause cause = causes().ofTerm(log, warned);
    Effect note = new Effect.NoteCause(cause);
    return needsRequeue(cause, log) && mayRestart(cause, null)
        ? List.of(note, Control.REQUEUE)
        : List.of(note);
  }

  /** The backlog is that of a packed array. */
  AttemptDecision onEnd(TasksEnd end, @Nullable Backlog backlog) {
    TaskReports tasks = end.tasks();
    SrunRefusal refusal =
        end.exitCode() != 0 && !end.terminated() && tasks.silent() && end.nodes().unfit().isEmpty()
            ? end.log().refusal()
            : null;
    if (refusal == SrunRefusal.CONTROLLER_AWAY) {
      return AttemptDecision.of(
          new Next.Launch(RETRY_SECONDS),
          new Effect.Say("srun could not reach the controller; trying again"));
    }
    if (!end.terminated() && !end.awaited()) {
      // Slurm signals the tasks and the batch script at about the same time, in either order.
      if (tasks.stopped() || (end.exitCode() != 0 && tasks.failure() == null)) {
        return AttemptDecision.ask(Question.SIGNAL);
      }
      if (end.exitCode() == 0 && !tasks.started() && tasks.failure() == null) {
        return AttemptDecision.ask(Question.RECORDS);
      }
    }
    Cause cause = causes().of(end);
    if (cause == null) {
      return AttemptDecision.ask(Question.STANDING);
    }
    AttemptDecision withdrawal = cause == Cause.Error ? withdrawal(refusal) : null;
    if (withdrawal != null) {
      return withdrawal;
    }
    cause = backlog == null ? cause : backlog.revise(cause, history.ordered());
    Diagnosis found = Diagnosis.of(cause, end);
    if (needsSurvey(found, end)) {
      return AttemptDecision.ask(Question.SURVEY);
    }
    List<Effect> effects = new ArrayList<>();
    if (!Objects.equals(found.exitCode(), 0)) {
      effects.add(new Effect.KeepTail(found.failure().log()));
    }
    NextAttempt next = new NextAttempt(restart, found.addedTo(history), end.nodes());
    return cause == Cause.Succeeded || !mayRestart(found)
        ? conclude(found, end, next, effects)
        : goOn(found, end, next, effects);
  }

  /** A crashed controller refuses the srun of a job whose start it has forgotten. */
  private @Nullable AttemptDecision withdrawal(@Nullable SrunRefusal refusal) {
    Effect withdraw = new Effect.Withdraw();
    if (refusal == SrunRefusal.JOB_PENDING) {
      return AttemptDecision.refuse(
          new Effect.Say(
              "Slurm has this job in its queue again, and no task has begun; this attempt is withdrawn"),
          withdraw);
    }
    if (refusal == SrunRefusal.JOB_FORGOTTEN && maySubmitAgain()) {
      return AttemptDecision.refuse(
          new Effect.Say(
              "Slurm has forgotten this job, and no task has begun; it will be submitted again"),
          withdraw,
          new Effect.ReturnClaim(history.submission()));
    }
    // srun's exit code would pass for the workload's. With no such record, the run ends as Lost.
    if (refusal == SrunRefusal.JOB_FORGOTTEN && restart.inPlace() && history.previous() != null) {
      return AttemptDecision.refuse(
          new Effect.Say(
              "Slurm has forgotten this job between two attempts; this one is withdrawn"),
          withdraw);
    }
    return null;
  }

  private AttemptDecision conclude(
      Diagnosis found, TasksEnd end, NextAttempt next, List<Effect> effects) {
    Cause cause = found.cause();
    Ending ending = found.ending(history.name(), end).with("excluded", next.cleared() ? "" : null);
    effects.add(ending.conclude(history));
    // Slurm, or the workload, may have requeued the job of its own accord.
    if (cause == Cause.Preempted || cause == Cause.NodeFailure || end.log().requeued()) {
      effects.add(Control.CANCEL_IF_PENDING);
    }
    return new AttemptDecision(effects, ending.exit());
  }

  /** Records the end, and goes on in place or leaves that to a requeue. */
  private AttemptDecision goOn(
      Diagnosis found, TasksEnd end, NextAttempt next, List<Effect> effects) {
    Cause cause = found.cause();
    Ending ending = found.ending(history.name(), end);
    List<String> chosen =
        keepsItsAllocation(cause, end) && restart.inPlace()
            ? next.among(end.nodes().usable())
            : List.of();
    String suspects = HostRanges.of(next.suspects());
    boolean leaves = chosen.isEmpty() || next.shuns(chosen);
    Boolean excludable = end.nodes().excludable();
    if (leaves
        && (cause.isFailure() || (cause.isCounted() && next.cleared()))
        && !history.cancel()
        && next.concernsSlurm()
        && excludable == null) {
      return AttemptDecision.askIfExcludable(suspects);
    }
    boolean excludes = leaves && Boolean.TRUE.equals(excludable);
    if (!chosen.isEmpty() && !excludes) {
      int wait = Math.max(next.leaseInPlace(), next.backOffSeconds());
      effects.add(ending.with("inPlace", "1").leaveOpen());
      effects.add(
          new Effect.Say(
              ("attempt " + history.number() + " ended as " + cause)
                  + ("; the next starts in place" + (wait == 0 ? "" : " in " + wait + " s"))));
      return new AttemptDecision(effects, next.begin(history.number() + 1, chosen, wait));
    }
    Ending last = ending.with("excluded", excludes ? suspects : null);
    effects.add(
        cause == Cause.Cancelled && history.cancel() ? last.conclude(history) : last.leaveOpen());
    Control request = request(cause, end);
    if (request != null) {
      effects.add(request);
    }
    if (excludes) {
      effects.add(new Effect.Exclude(suspects));
    }
    return new AttemptDecision(effects, ending.exit());
  }

  /** The survey also finds a dead node before Slurm does, and so may change the cause. */
  private boolean needsSurvey(Diagnosis found, TasksEnd end) {
    boolean wanted =
        restart.inPlace() || (restart.excludeSuspectNodes() && found.cause() == Cause.NodeFailure);
    return wanted
        && end.nodes().survey() == null
        && keepsItsAllocation(found.cause(), end)
        && !found.hopeless()
        && (restart.inPlace() || mayRestart(found) || end.tasks().cutOff());
  }

  private boolean keepsItsAllocation(Cause cause, TasksEnd end) {
    return cause.isFailure() && !end.terminated() && !end.warned() && history.ordered() == null;
  }

  /** What Slurm must be asked to do with a job that may go on, if anything. */
  private @Nullable Control request(Cause cause, TasksEnd end) {
    if (end.terminated()) {
      return causes().noted() == null && needsRequeue(cause, end.log()) ? Control.REQUEUE : null;
    }
    return switch (cause) {
      case Cancelled -> Control.CANCEL;
      case Suspended -> Control.HOLD;
      case Error, OutOfMemory, Hung, TimeLimit, Preempted, NodeFailure ->
          history.cancel() || end.log().requeued() ? null : Control.REQUEUE;
      case Succeeded, BuildFailed, Requeued, Signalled -> null;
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
    return restart.allows(cause, exitCode, history.counted(restart) + 1);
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
