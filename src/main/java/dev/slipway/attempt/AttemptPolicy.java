package dev.slipway.attempt;

import static dev.slipway.attempt.Instruction.Verb.CANCEL;
import static dev.slipway.attempt.Instruction.Verb.EXCLUDE;
import static dev.slipway.attempt.Instruction.Verb.HOLD;
import static dev.slipway.attempt.Instruction.Verb.KEEP_TAIL;
import static dev.slipway.attempt.Instruction.Verb.NOTE;
import static dev.slipway.attempt.Instruction.Verb.REQUEUE;
import static dev.slipway.attempt.Instruction.Verb.SAY;
import static dev.slipway.attempt.Instruction.Verb.TAKE;
import static dev.slipway.attempt.Instruction.Verb.TEST_EXCLUSION;
import static dev.slipway.attempt.Instruction.Verb.TRY_HOLD;
import static dev.slipway.attempt.Instruction.Verb.WITHDRAW;

import dev.slipway.attempt.AttemptHistory.Entry;
import dev.slipway.attempt.TaskReports.Failure;
import dev.slipway.slurm.HostRanges;
import java.util.ArrayList;
import java.util.List;

/**
 * Why an attempt ended, and what happens next. The job applies it itself, through the init, so that
 * it holds while Kubernetes is down.
 */
public final class AttemptPolicy {
  private static final int NOTHING_RAN = 125;
  static final Instruction REFUSE = Instruction.exit(NOTHING_RAN);
  private static final List<Instruction> RUN = List.of();

  /** A controller that crashes can start a job again with the same id and restart count. */
  private static final Instruction SAY_REPLAYED =
      SAY.with("Slurm has started this job again, but this attempt has already run");

  private AttemptPolicy() {}

  /** What the batch script is to do, in order. */
  public static List<Instruction> decide(
      RestartPolicy restart, AttemptHistory history, AttemptEvent event) {
    if (event instanceof AttemptEvent.TasksStart start) {
      return startTasks(restart, history, start);
    } else if (event instanceof AttemptEvent.ScriptStart start) {
      return startScript(history, start);
    } else if (event instanceof AttemptEvent.NoSpace noSpace) {
      return failForSpace(history, noSpace.diskError());
    } else if (event instanceof AttemptEvent.Terminating terminating) {
      return new TasksPolicy(restart, history).onTerm(terminating);
    } else if (event instanceof AttemptEvent.TasksEnd end) {
      return new TasksPolicy(restart, history).onEnd(end);
    }
    return endScript(history, (AttemptEvent.ScriptEnd) event);
  }

  /** Slurm requeues for causes of its own, so each attempt first checks that it is wanted. */
  private static List<Instruction> startTasks(
      RestartPolicy restart, AttemptHistory history, AttemptEvent.TasksStart start) {
    Entry replayed = history.current();
    if (replayed != null) {
      if (replayed.conclusive()) {
        return List.of(SAY_REPLAYED, Ending.of(replayed).exit());
      }
      boolean stopped = replayed.cause() == Cause.Cancelled || replayed.cause() == Cause.Signalled;
      return List.of(SAY_REPLAYED, (stopped ? CANCEL : REQUEUE).with(), REFUSE);
    }
    Entry previous = history.previous();
    if (previous != null) {
      Ending ending = Ending.of(previous);
      if (previous.conclusive()) {
        return List.of(ending.exit());
      }
      if (!restart.allows(previous.cause(), previous.exitCode(), history.counted())) {
        return List.of(ending.conclude(history), ending.exit());
      }
    }
    return history.suspend() ? List.of(HOLD.with(), REFUSE) : place(restart, history, start);
  }

  /**
   * An attempt that lost the batch script's node could neither stop its tasks nor blame the node.
   */
  private static List<Instruction> place(
      RestartPolicy restart, AttemptHistory history, AttemptEvent.TasksStart start) {
    NextAttempt next = new NextAttempt(restart, history.earlier(), start.nodes());
    List<String> chosen = next.among(start.nodes().allocation());
    List<Instruction> instructions = new ArrayList<>();
    Entry previous = history.previous();
    if (previous != null && previous.recorded() == null && !previous.superseded()) {
      Instruction supersede = NOTE.with(previous.name(), "superseded=1");
      String suspects = HostRanges.of(next.suspects());
      if (next.shuns(chosen) && start.nodes().excludable() == null) {
        return List.of(TEST_EXCLUSION.with(suspects));
      }
      if (Boolean.TRUE.equals(start.nodes().excludable())) {
        return List.of(supersede, REQUEUE.with(), EXCLUDE.with(suspects), REFUSE);
      }
      if (restart.inPlace()) {
        instructions.add(supersede);
      }
    }
    List<String> arguments = next.arguments(history.number(), chosen, next.leaseSeconds());
    if (!arguments.equals(List.of(String.valueOf(start.slurmRestarts()), "0", "", ""))) {
      instructions.add(TAKE.with().and(arguments));
    }
    return instructions;
  }

  /** A script keeps its header's choice of requeueing, so Slurm may refuse to hold it. */
  private static List<Instruction> startScript(
      AttemptHistory history, AttemptEvent.ScriptStart start) {
    if (history.suspend() && !start.holdRefused()) {
      return List.of(TRY_HOLD.with());
    }
    Entry replayed = history.current();
    if (replayed == null) {
      return RUN;
    }
    if (replayed.conclusive()) {
      return List.of(SAY_REPLAYED, Ending.of(replayed).exit());
    }
    Ending lost = new Ending(history.name(), Cause.UNRECORDED, null, Failure.UNKNOWN, null);
    return List.of(SAY_REPLAYED, lost.conclude(history), lost.exit());
  }

  /** The previous attempt's record has space left in it, so that is where the run's end goes. */
  private static List<Instruction> failForSpace(AttemptHistory history, String diskError) {
    Entry previous = history.previous();
    if (previous == null) {
      Ending ending =
          new Ending(history.name(), Cause.Error, NOTHING_RAN, Failure.UNKNOWN, diskError);
      return List.of(ending.conclude(history), ending.exit());
    }
    Integer code =
        previous.cause() == Cause.Error ? previous.exitCode() : Integer.valueOf(NOTHING_RAN);
    Ending ending = new Ending(previous.name(), Cause.Error, code, Failure.UNKNOWN, diskError);
    return List.of(WITHDRAW.with(), ending.conclude(history), ending.exit());
  }

  private static List<Instruction> endScript(AttemptHistory history, AttemptEvent.ScriptEnd end) {
    int code = end.exitCode();
    // A script that requeues or cancels itself can exit before Slurm's signal arrives.
    boolean signalled = end.terminated() || end.slurmState().contains("COMPLETING");
    Cause cause = signalled ? Cause.Signalled : code == 0 ? Cause.Succeeded : Cause.Error;
    Failure failure = new Failure(code, null, code == 0 ? null : end.node(), null, null);
    Ending ending =
        new Ending(history.name(), cause, code, failure, code == 0 ? null : end.diskError());
    Instruction record = signalled ? ending.leaveOpen() : ending.conclude(history);
    return code == 0
        ? List.of(record, Instruction.exit(code))
        : List.of(KEEP_TAIL.with(), record, Instruction.exit(code));
  }
}
