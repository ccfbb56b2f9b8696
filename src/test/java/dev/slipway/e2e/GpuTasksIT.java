package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Tasks that each have a GPU of their own. */
class GpuTasksIT {
  private static final String TWO = "nodes: 1\ntasksPerNode: 2\ngpusPerTask: 1\n";

  @Test
  @SlurmSensitive
  void execSeesTheGpuOfItsRank() {
    Job job =
        Job.run(
            "own-gpu",
            TWO + "command: [sh, -c, 'echo \"$RANK has $CUDA_VISIBLE_DEVICES\"; exec sleep 600']");
    try {
      assertThat(job.prints(" has ", 2)).contains("1 has 1");

      assertThat(
              Plugin.slurm(
                      "exec",
                      "--rank=1",
                      job.name(),
                      "--",
                      "sh",
                      "-c",
                      "echo $CUDA_VISIBLE_DEVICES of $SLURM_STEP_GPUS")
                  .ok())
          .isEqualTo("1 of 0,1");
    } finally {
      job.delete();
    }
  }

  /** Slurm 22.05 sets no mask with that option, and only a mask shows the stand-in GPUs. */
  @Test
  void theAdvisedOptionShowsEachTaskItsPeersAndStillDealsThemOut() {
    Job job =
        Job.run(
            "peers",
            TWO
                + "srunArgs: [--gpu-bind=none]\ncommand: [sh, -c, 'echo $SLIPWAY_DEVICE of $CUDA_VISIBLE_DEVICES']");

    job.succeeds();

    assertThat(job.logs()).contains("0 of 0,1", "1 of 0,1").doesNotContain("NCCL");
  }

  @Test
  @SlurmSensitive
  void theFieldWinsOverAHeadersGres() {
    Job job =
        Job.run(
            "gres",
            "gpusPerNode: 1\nscript: {inline: \"#!/bin/sh\\n#SBATCH --gres=gpu:2\\necho $SLURM_GPUS_ON_NODE\"}");

    job.succeeds();

    assertThat(job.output()).isEqualTo("1");
  }
}
