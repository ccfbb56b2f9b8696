package dev.slipway.attempt;

import org.jspecify.annotations.Nullable;

/** A moment at which the batch script must know what to do, with what it has seen. */
public sealed interface AttemptEvent {
  /**
   * Slurm has started a job that has a command or roles.
   *
   * @param slurmRestarts how often Slurm has requeued it
   */
  record TasksStart(int slurmRestarts, NodeReports nodes) implements AttemptEvent {}

  /** Slurm has started a user's script. */
  record ScriptStart(boolean holdRefused) implements AttemptEvent {}

  /** The attempt's records cannot be written, for the reason in this message. */
  record NoSpace(String diskError) implements AttemptEvent {}

  /** Slurm has sent SIGTERM, and sends SIGKILL after KillWait whether or not the tasks are gone. */
  record Terminating(boolean warned, JobLog log) implements AttemptEvent {}

  /**
   * srun has ended, or what comes before it has failed.
   *
   * @param exitCode srun's, which is the highest of the tasks'
   * @param terminated whether the batch script has had SIGTERM
   * @param warned whether it has been warned of the time limit
   * @param awaited whether it has waited for a SIGTERM that might be on its way
   * @param preempting whether Slurm is preempting the job, or null if it has not been asked
   * @param diskError why the state directory cannot be written, if it cannot
   */
  record TasksEnd(
      int exitCode,
      boolean terminated,
      boolean warned,
      boolean awaited,
      @Nullable Boolean preempting,
      TaskReports tasks,
      NodeReports nodes,
      JobLog log,
      @Nullable String diskError)
      implements AttemptEvent {}

  /**
   * A user's script has ended.
   *
   * @param slurmState the job's, as squeue prints it, or nothing
   */
  record ScriptEnd(
      int exitCode, boolean terminated, String slurmState, String node, @Nullable String diskError)
      implements AttemptEvent {}
}
