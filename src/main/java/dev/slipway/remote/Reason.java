package dev.slipway.remote;

import dev.slipway.attempt.Cause;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of {@code status.reason}, but for Slurm's own reasons and the {@link Cause}s of an
 * attempt's end. docs/troubleshooting.md explains each.
 */
public enum Reason {
  // A job that is not in Slurm yet.
  Connecting,
  InstallingInit,
  Submitting,
  SubmitDeferred,
  SubmitUnconfirmed,
  Throttled,
  WaitingForAdmission,
  WaitingForDependency,
  WaitingForInput,
  NoAccess,
  CommandFailed,
  AlreadyRan,

  // A login that does not work.
  Unreachable,
  HostKeyRefused,
  LoginRefused,
  LoginRequired,
  LoginMisconfigured,
  GateUnfit,
  ClusterMisconfigured,
  SlurmNotFound,
  SlurmUnavailable,
  StateDirUnusable,
  NewerFormat,

  // A job that Slurm has.
  Submitted,
  WaitingForAllocation,
  Running,
  Completing,
  Suspending,
  SuspendedBySlurm,
  Cancelling,
  Deleting,

  // A job that has ended.
  Completed,
  Invalid,
  Rejected,
  DependencyFailed,
  AllocationEnded,
  RecordDamaged,
  Lost;

  /** Whether a stored reason is this one. */
  public boolean is(@Nullable String stored) {
    return name().equals(stored);
  }

  /** Whether the word is a reason or a cause. */
  public static boolean isKnown(@Nullable String word) {
    return Cause.named(word) != null || Arrays.stream(values()).anyMatch(known -> known.is(word));
  }
}
