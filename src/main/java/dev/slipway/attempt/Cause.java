package dev.slipway.attempt;

import dev.slipway.slurm.TimeLimit;
import org.jspecify.annotations.Nullable;

/** Why an attempt ended. Its record holds the name. */
public enum Cause {
  Succeeded,
  Error,
  TimeLimit,
  Preempted,
  NodeFailure,
  /** The watchdog stopped it. */
  Hung,
  /** Slurm says so, of the job or of its step. A restart on {@code Error} covers it. */
  OutOfMemory,
  /** {@code spec.build} has failed. No restart covers it. */
  BuildFailed,
  Cancelled,
  Suspended,
  /** By hand, or by the workload itself. */
  Requeued,
  /** Slurm stopped it and did not say why. */
  Signalled;

  /** The cause of an attempt that never recorded one. */
  public static final Cause UNRECORDED = NodeFailure;

  /** The cause of that name, or null if there is none. */
  public static @Nullable Cause named(@Nullable String name) {
    for (Cause cause : values()) {
      if (cause.name().equals(name)) {
        return cause;
      }
    }
    return null;
  }

  /** Whether {@code spec.restart} decides if another attempt follows, and counts that one. */
  public boolean isCounted() {
    return isFailure() || this == TimeLimit || this == Preempted;
  }

  /** Whether the tasks ended badly of themselves, so that the allocation may still be there. */
  public boolean isFailure() {
    return isCrash() || this == Hung || this == NodeFailure;
  }

  /** Whether a task exited with an error or was killed for its memory. */
  public boolean isCrash() {
    return this == Error || this == OutOfMemory;
  }
}
