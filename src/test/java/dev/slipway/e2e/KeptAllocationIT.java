package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.Test;

class KeptAllocationIT {
  private static Job in(Job allocation, String stem, String fields) {
    return Job.run(stem, "{allocation: " + allocation.name() + ", " + fields + "}");
  }

  @Test
  @SlurmSensitive
  void jobsTakeItInTurnWithNoSbatchAndItEndsWhenIdle() {
    Job dev = Job.run("dev", "{nodes: 2, cpusPerTask: 2, reserve: {idleSeconds: 20}}");
    Job first = in(dev, "first", "command: [sh, -c, 'echo $RANK of $WORLD_SIZE; sleep 600']");
    first.prints("of 2", 2);
    Job second = in(dev, "second", "tasks: 1, command: [sh, -c, 'echo alone $WORLD_SIZE; exit 3']");
    Job greedy = in(dev, "greedy", "nodes: 3, command: ['true']");
    second.waitsFor("WaitingForAllocation");
    assertThat(greedy.fails("Invalid").message()).contains("3 nodes");
    assertThat(Plugin.slurm("exec", first.name(), "--rank", "1", "--", "printenv", "RANK").ok())
        .isEqualTo("1");

    Plugin.slurm("cancel", first.name()).ok();
    first.fails("Cancelled");
    assertThat(second.fails("Error").exitCode()).isEqualTo(3);
    assertThat(second.logs()).contains("alone 1");
    assertThat(second.status().jobId()).isEqualTo(dev.succeeds().jobId());
    in(dev, "late", "command: ['true']").fails("AllocationEnded");
  }

  @Test
  void timeLimitRestartAndSuspendActOnTheJobAlone() {
    Job dev = Job.run("dev", "reserve: {}");
    Job job =
        in(
            dev,
            "limited",
            "timeLimit: 15s, restart: {when: [TimeLimit]}, command: [sh, -c, 'echo attempt $SLIPWAY_ATTEMPT; [ $SLIPWAY_ATTEMPT = 2 ] || sleep 600']");
    job.prints("attempt 0", 1);
    job.suspend(true);
    job.reaches(Phase.Suspended);
    in(dev, "between", "command: ['true']").succeeds();
    job.suspend(false);

    assertThat(job.succeeds().attempts())
        .extracting(SlurmJobStatus.Attempt::reason)
        .containsExactly("Suspended", "TimeLimit", "Succeeded");
    assertThat(dev.status().phase()).isEqualTo(Phase.Running);
    dev.delete();
  }

  @Test
  void itsEndEndsTheJobThatRunsAndThoseThatWait() {
    Job dev = Job.run("dev", "reserve: {}");
    Job running =
        in(dev, "running", "command: [sh, -c, 'trap \"exit 0\" TERM; echo up; sleep 600 & wait']");
    running.prints("up", 1);
    Job waiting = in(dev, "waiting", "command: ['true']");
    waiting.waitsFor("WaitingForAllocation");

    Plugin.slurm("cancel", dev.name()).ok();

    running.fails("Cancelled");
    waiting.fails("AllocationEnded");
  }
}
