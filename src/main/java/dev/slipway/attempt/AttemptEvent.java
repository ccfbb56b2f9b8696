package dev.slipway.attempt;

import org.jspecify.annotations.Nullable;

/** A moment at which the job's program must know what to do, with what it has seen. */
public sealed interface AttemptEvent {
  /** Slurm has started a job that has a command or roles. */
  record TasksStart(NodeReports nodes) implements AttemptEvent {}

  /** Slurm has started a user's script. */
  record ScriptStart(boolean holdRefused) implements AttemptEvent {}

  /** The attempt's records cannot be written, for the reason in this message. */
  record NoSpace(String diskError) implements AttemptEvent {}

  /** The attempt has waited for the lease of the one before it, and is about to launch. */
  record Waited() implements AttemptEvent {}

  /**
   * srun has ended, or what comes before it has failed.
   *
   * @param exitCode srun's, which is the highest of the tasks'
   * @param terminated whether the batch script has had SIGTERM
   * @param warned whether it has been warned of the time limit
   * @param awaited whether it has waited for a signal or for records that might be on their way
   * @param standing null until Slurm has been asked
   * @param diskError why the state directory cannot be written, if it cannot
   */
  record TasksEnd(
      int exitCode,
      boolean terminated,
      boolean warned,
      boolean awaited,
      @Nullable Standing standing,
      TaskReports tasks,
      NodeReports nodes,
      JobLog log,
      @Nullable String diskError)
      implements AttemptEvent {}

  /** The same for an allocation of a packed array, whose tasks are its workers. */
  record WorkersEnd(TasksEnd end, Backlog backlog) implements AttemptEvent {}

  /** An allocation of a packed array has found no element left, and has launched nothing. */
  record NothingLeft() implements AttemptEvent {}

  /** {@code spec.build} has failed, so the workload was not launched. */
  record BuildFailure(String why, @Nullable String diskError) implements AttemptEvent {}

  /** A user's script has ended, or what comes before it has. It counts as the job's one task. */
  record ScriptEnd(TasksEnd end, String node) implements AttemptEvent {}
}
