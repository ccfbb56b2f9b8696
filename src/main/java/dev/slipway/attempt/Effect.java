package dev.slipway.attempt;

import org.jspecify.annotations.Nullable;

/** A change to a run's records, or to its job in Slurm. An attempt is named ELEMENT.NUMBER. */
public sealed interface Effect {
  /** A line for the job's log. */
  record Say(String text) implements Effect {}

  /** Says why the current attempt is ending, since the program may be killed before it has. */
  record NoteCause(Cause cause) implements Effect {}

  /** Gives an earlier attempt up for lost, on which its tasks kill themselves. */
  record Supersede(String attempt) implements Effect {}

  /** Keeps the last lines of a task's log, or with null of the job's. */
  record KeepTail(@Nullable String log) implements Effect {}

  /**
   * An attempt is over.
   *
   * @param conclusive whether the run, or the array element, ends with it
   */
  record End(Ending ending, boolean conclusive) implements Effect {}

  /**
   * Shows an element's result once more, since a kill may have come between its record and that.
   */
  record Publish(Ending ending) implements Effect {}

  /** Gives the current attempt's claim back. */
  record Withdraw() implements Effect {}

  /** Gives the start claim back, for the operator to submit the job again. */
  record ReturnClaim(int submission) implements Effect {}

  /** Keeps the job, which must be pending, off these nodes besides those that it names itself. */
  record Exclude(String nodes) implements Effect {}

  /** What Slurm is asked to do with the job. */
  enum Control implements Effect {
    REQUEUE,
    /** Requeues it and holds it. */
    HOLD,
    CANCEL,
    /** Cancels it only if Slurm has requeued it. */
    CANCEL_IF_PENDING
  }
}
