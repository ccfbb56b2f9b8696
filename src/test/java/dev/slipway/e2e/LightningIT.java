package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Lightning has a handler of its own, for USR1, which saves and calls scontrol requeue. */
class LightningIT {
  private static final String TRAINING =
      """
      command: [%s, -c]
      args:
        - |
          import os, time, lightning
          class Model(lightning.LightningModule):
              def configure_optimizers(self): return None
              def training_step(self, batch):
                  print("batch", self.trainer.fit_loop.total_batch_idx, "of attempt", os.environ["SLIPWAY_ATTEMPT"])
                  self.trainer.should_stop = os.environ["SLIPWAY_ATTEMPT"] != "0"
                  time.sleep(0.5)
          lightning.Trainer(accelerator="cpu", logger=False, enable_progress_bar=False, max_epochs=1).fit(Model(), range(9999))
      """
          .formatted(Sandbox.PYTHON);

  @Test
  void
      theDefaultSignalReachesItsHandlerAndItsOwnRequeueCountsAsTheTimeLimitAndItGoesOnFromItsCheckpoint() {
    Job job =
        Job.run("requeuing", TRAINING + "checkpoint: {}\nrestart: {when: [TimeLimit], limit: 1}");
    job.prints("batch 2 of attempt 0", 1);

    Job.shell("scancel --batch --signal=URG " + job.status().jobId());

    assertThat(HealingIT.reasons(job.succeeds())).containsExactly("TimeLimit", "Succeeded");
    assertThat(job.logs()).contains("of attempt 1").doesNotContain("batch 0 of attempt 1");
  }

  @Test
  void aSignalThatItDoesNotHandleGetsAWarningThatNamesUsr1WhileTheFirstAttemptRuns() {
    Job job = Job.run("unhandled", TRAINING + "checkpoint: {signal: USR2}");
    try {
      assertThat(job.events("CheckpointUnhandled"))
          .anyMatch(
              event ->
                  event.matches("CheckpointUnhandled: .*signal USR2.*It handles USR1, TERM.*"));
      assertThat(job.status().phase() + " " + job.status().restarts()).isEqualTo("Running 0");
    } finally {
      job.delete();
    }
  }

  @Test
  void theExampleTrainsOnTwoNodes() {
    Job job = Job.example("lightning.yaml", "lightning");

    job.succeeds();

    assertThat(job.logs()).contains("rank 0 of 2 took 10 steps", "rank 1 of 2 took 10 steps");
  }
}
