package dev.slipway.init.job;

import dev.slipway.attempt.Effect;
import java.io.IOException;
import java.util.List;

/**
 * Slurm as a job in a kept allocation knows it. The steps are real; what would requeue or cancel
 * the job is left to the {@link Keeper}.
 *
 * @param allocation the real Slurm, about the allocation's own job
 */
record KeptSlurm(Slurm allocation, BatchStart job, Disk disk) implements Slurm {
  /** The record by which a job asks for another turn. */
  static final String REQUEUED = "requeued";

  private static final SlurmAnswer<String> FIXED_NODES =
      new SlurmAnswer.No<>("a kept allocation's nodes cannot change");

  @Override
  public SlurmAnswer<Listed> look() {
    SlurmAnswer<Listed> answer = allocation.look();
    return answer instanceof SlurmAnswer.Yes<Listed> yes
        ? new SlurmAnswer.Yes<>(
            new Listed(
                yes.value().state(), job.restarts(), yes.value().preempted(), yes.value().nodes()))
        : answer;
  }

  @Override
  public SlurmAnswer<Long> secondsLeft() {
    return allocation.secondsLeft();
  }

  @Override
  public SlurmAnswer<String> control(Effect.Control control) {
    try {
      if (control == Effect.Control.REQUEUE || control == Effect.Control.HOLD) {
        disk.write(job.directory().records() + "/" + REQUEUED, 0, "");
      }
      return new SlurmAnswer.Yes<>("");
    } catch (IOException e) {
      return new SlurmAnswer.No<>("another turn cannot be asked for: " + e.getMessage());
    }
  }

  @Override
  public SlurmAnswer<String> exclude(String nodes) {
    return FIXED_NODES;
  }

  @Override
  public SlurmAnswer<String> couldRunWithout(String nodes) {
    return FIXED_NODES;
  }

  @Override
  public SlurmAnswer<String> signalTasks(String signal) {
    return allocation.signalTasks(signal);
  }

  @Override
  public SlurmAnswer<Visited> visit(List<String> command, List<List<String>> groups, int seconds) {
    return allocation.visit(command, groups, seconds);
  }
}
