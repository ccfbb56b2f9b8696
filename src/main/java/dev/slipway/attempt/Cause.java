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
  /** Only Slurm can tell this, so no record holds it. */
  OutOfMemory,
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
    return this == Error || this == TimeLimit || this == Preempted || this == NodeFailure;
  }
}
