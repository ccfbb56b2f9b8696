package dev.slipway.init.job;

import dev.slipway.attempt.Effect;
import java.util.List;
import java.util.Map;

/**
 * All that a job asks of Slurm about itself. Each call asks once. SlurmContract says what the real
 * one and the tests' fake must both do.
 */
public interface Slurm {
  /** No if Slurm has no such job, or has given its id to another, as a crashed controller may. */
  SlurmAnswer<Listed> look();

  /** How many seconds the job may still run. No if it has no limit. */
  SlurmAnswer<Long> secondsLeft();

  /** Yes with nothing once it is done. It goes to whichever job has the id. */
  SlurmAnswer<String> control(Effect.Control control);

  /** Makes these the job's excluded nodes, which Slurm allows only while it is pending. */
  SlurmAnswer<String> exclude(String nodes);

  /** Whether sbatch would take the job without these nodes, in the partition that it has now. */
  SlurmAnswer<String> couldRunWithout(String nodes);

  /** Signals the tasks of each of the job's steps once. No if it has none. */
  SlurmAnswer<String> signalTasks(String signal);

  /**
   * Runs a command on each node, in one step for each group, side by side and beside the tasks.
   * Unknown if a step could not be had for want of the controller.
   *
   * @param command prints NODE=NUMBER
   */
  SlurmAnswer<Visited> visit(List<String> command, List<List<String>> groups, int seconds);

  /**
   * A job as Slurm lists it.
   *
   * @param restarts how often it has been requeued
   * @param preempted whether it has been chosen for preemption
   */
  record Listed(String state, int restarts, boolean preempted, List<String> nodes) {}

  /**
   * What came of a visit.
   *
   * @param answers the number from each node that gave one
   * @param messages what else the nodes and srun have printed
   */
  record Visited(Map<String, Integer> answers, String messages) {}
}
