package dev.slipway.attempt;

/** What Slurm says of this start of the job. */
public enum Standing {
  /** It runs, and nothing is stopping it. */
  RUNNING,
  /** It has been chosen for preemption, and is in its grace time. */
  PREEMPTED,
  /** It has been cancelled or requeued, and the signal for that is on its way. */
  ENDING,
  /** Slurm has no such job, or has given its id to another. */
  FORGOTTEN,
  /** Slurm cannot be asked from this node. */
  UNKNOWN
}
