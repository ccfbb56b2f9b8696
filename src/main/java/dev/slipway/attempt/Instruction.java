package dev.slipway.attempt;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One thing for the batch script to do. Each verb is a function of its shell. */
public record Instruction(Verb verb, List<String> arguments) {

  /** Instructions that do not end in {@code EXIT} or ask again let the batch script go on. */
  public enum Verb {
    /** TEXT: a line for the job's log. */
    SAY,
    /** ATTEMPT FIELD...: adds to an attempt's record. */
    NOTE,
    /** ATTEMPT FIELD...: the attempt is over, and the run's outcome is left open. */
    RECORD,
    /** ATTEMPT EXIT_CODE FIELD...: the attempt is over, and so is the run or array element. */
    CONCLUDE,
    /** [LOG]: keeps the last lines of a task's log, or else of the job's. */
    KEEP_TAIL,
    /** COUNTS: what this attempt and those before it have used, for the next record. */
    KEEP_USAGE,
    /** Gives the attempt's claim back. */
    WITHDRAW,
    /** SUBMISSION: gives the start claim back, for the operator to submit the job again. */
    RETURN_CLAIM,
    /** NUMBER WAIT_SECONDS NODES EXCLUDED: the attempt to come; no nodes stands for all. */
    TAKE,
    /** The same arguments: begins that attempt, in this allocation. */
    RESTART,
    REQUEUE,
    /**
     * NODES: keeps the job, which must be pending, off these besides those that it names itself.
     */
    EXCLUDE,
    /** Requeues the job and holds it. */
    HOLD,
    /** Holds the job and exits, or asks again if Slurm refuses. */
    TRY_HOLD,
    CANCEL,
    /** Cancels the job only if Slurm has requeued it. */
    CANCEL_IF_PENDING,
    /** Waits a moment for a signal that may be on its way, and asks again. */
    AWAIT_SIGNAL,
    /** Asks Slurm whether the job is being preempted, and asks again. */
    QUERY_PREEMPTION,
    /** Has each node kill what is left of the workload, and asks again. */
    SURVEY,
    /** NODES: asks Slurm whether it could schedule the job without them, and asks again. */
    TEST_EXCLUSION,
    /** Waits before srun is run again. */
    BACK_OFF,
    /** CODE */
    EXIT;

    Instruction with(String... arguments) {
      return new Instruction(this, List.of(arguments));
    }
  }

  static Instruction exit(int code) {
    return Verb.EXIT.with(String.valueOf(code));
  }

  Instruction and(List<String> more) {
    List<String> all = new ArrayList<>(arguments);
    all.addAll(more);
    return new Instruction(verb, all);
  }

  /** The command that carries it out. */
  public List<String> words() {
    List<String> words = new ArrayList<>(arguments);
    words.add(0, verb.name().toLowerCase(Locale.ROOT));
    return words;
  }
}
