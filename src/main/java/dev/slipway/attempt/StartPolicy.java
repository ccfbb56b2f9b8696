package dev.slipway.attempt;

import static dev.slipway.attempt.AttemptDecision.NOTHING_RAN;
import static java.util.Objects.requireNonNull;

import dev.slipway.attempt.AttemptHistory.Entry;
import dev.slipway.attempt.TaskReports.Failure;
import dev.slipway.slurm.HostRanges;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@link AttemptPolicy} that lets an attempt begin. */
record StartPolicy(@Nullable RestartPolicy restart, AttemptHistory history) {
  /** A controller that crashes can start a job again with the same id and restart count. */
  private static final Effect SAY_REPLAYED =
      new Effect.Say("Slurm has started this job again, but this attempt has already run");

  AttemptDecision ofTasks(NodeReports nodes) {
    AttemptDecision refusal = refusal(false);
    if (refusal != null) {
      return refusal;
    }
    return history.suspend()
        ? AttemptDecision.refuse(Effect.Control.HOLD)
        : place(requireNonNull(restart), nodes);
  }

  /** A script keeps its header's choice of requeueing, so Slurm may refuse to hold it. */
  AttemptDecision ofScript(boolean holdRefused) {
    AttemptDecision refusal = refusal(restart != null && restart.when().isEmpty());
    if (refusal != null) {
      return refusal;
    }
    return history.suspend() && !holdRefused
        ? AttemptDecision.ask(Next.Question.HOLD)
        : AttemptDecision.of(new Next.Begin(history.number(), 0, "", ""));
  }

  /** The attempt that was given up for lost may have ended the run after all. */
  AttemptDecision afterWaiting() {
    Entry previous = history.previous();
    return previous != null && previous.conclusive()
        ? AttemptDecision.of(Ending.of(previous).exit(), new Effect.Withdraw())
        : AttemptDecision.of(new Next.Launch(0));
  }

  /** The previous attempt's record has space left in it, so that is where the run's end goes. */
  AttemptDecision withNoSpace(String diskError) {
    Entry previous = history.previous();
    if (previous == null) {
      Ending ending =
          new Ending(history.name(), Cause.Error, NOTHING_RAN, Failure.UNKNOWN, diskError);
      return AttemptDecision.of(ending.exit(), ending.conclude(history));
    }
    Integer code =
        previous.cause() == Cause.Error ? previous.exitCode() : Integer.valueOf(NOTHING_RAN);
    Ending ending = new Ending(previous.name(), Cause.Error, code, Failure.UNKNOWN, diskError);
    return AttemptDecision.of(ending.exit(), new Effect.Withdraw(), ending.conclude(history));
  }

  /**
   * Slurm requeues for causes of its own, so each attempt first checks that it is wanted.
   *
   * @param never whether only a suspended attempt may be followed by another
   */
  private @Nullable AttemptDecision refusal(boolean never) {
    Entry replayed = history.current();
    if (replayed != null) {
      return afterReplay(replayed);
    }
    Entry previous = history.previous();
    if (previous == null) {
      return null;
    }
    Ending ending = Ending.of(previous);
    if (previous.conclusive()) {
      return history.isArray()
          ? AttemptDecision.of(ending.exit(), new Effect.Publish(ending))
          : AttemptDecision.of(ending.exit());
    }
    boolean wanted =
        never
            ? previous.cause() == Cause.Suspended
            : restart == null
                || restart.allows(previous.cause(), previous.exitCode(), history.counted(restart));
    return wanted ? null : AttemptDecision.of(ending.exit(), ending.conclude(history));
  }

  private AttemptDecision afterReplay(Entry replayed) {
    if (replayed.conclusive()) {
      return AttemptDecision.of(Ending.of(replayed).exit(), SAY_REPLAYED);
    }
    if (restart == null) {
      Ending lost = new Ending(history.name(), Cause.UNRECORDED, null, Failure.UNKNOWN, null);
      return AttemptDecision.of(lost.exit(), SAY_REPLAYED, lost.conclude(history));
    }
    boolean stopped = replayed.cause() == Cause.Cancelled || replayed.cause() == Cause.Signalled;
    return AttemptDecision.refuse(
        SAY_REPLAYED, stopped ? Effect.Control.CANCEL : Effect.Control.REQUEUE);
  }

  /** An attempt that lost the batch script could neither end its tasks' lease nor blame a node. */
  private AttemptDecision place(RestartPolicy restart, NodeReports nodes) {
    NextAttempt next = new NextAttempt(restart, history.earlier(), nodes);
    List<String> chosen = next.among(nodes.allocation());
    Next begin = next.begin(history.number(), chosen, next.leaseAfterRequeue());
    Entry previous = history.previous();
    if (previous == null || previous.secondsOver() != null || previous.superseded()) {
      return AttemptDecision.of(begin);
    }
    Effect supersede = new Effect.Supersede(previous.name());
    String suspects = HostRanges.of(next.suspects());
    if (previous.recorded() == null && next.shuns(chosen) && nodes.excludable() == null) {
      return AttemptDecision.askIfExcludable(suspects);
    }
    return Boolean.TRUE.equals(nodes.excludable())
        ? AttemptDecision.refuse(supersede, Effect.Control.REQUEUE, new Effect.Exclude(suspects))
        : AttemptDecision.of(begin, supersede);
  }
}
