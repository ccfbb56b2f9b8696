package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import dev.slipway.api.Usage;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The workloads count their own CPU time, so a busy machine changes none of these figures. */
class UsageIT {
  private static final long MIB = 1 << 20;

  /** Holds 100 MiB until it has used a second of CPU. */
  private static final String WORK =
      "perl -e \"vec(\\$m, 100 * 2**20, 8) = 1; do { @t = times } until \\$t[0] + \\$t[1] >= 1\"";

  @Test
  void usageAddsUpTasksAndAttemptsAndThePeakIsOneTasks() {
    Job job =
        Job.run(
            "usage",
            """
            nodes: 2
            gpusPerNode: 2
            restart: {when: [Error], limit: 1}
            command: [sh, -c, '%s; touch done-$RANK; until test -e done-0 -a -e done-1; do sleep 0.1; done; test "$SLURM_RESTART_COUNT"']
            """
                .formatted(WORK));

    Usage usage = job.succeeds().usage();

    assertThat(usage.cpuSeconds()).isBetween(3L, 5L);
    assertThat(usage.peakMemoryBytes()).isBetween(100 * MIB, 199 * MIB);
    assertThat(usage.gpuSeconds()).isGreaterThanOrEqualTo(8).matches(seconds -> seconds % 4 == 0);
  }

  @Test
  void aTaskThatIsKilledOutrightHasItsCountsOnRecord() {
    Job job = Job.run("killed", "command: [sh, -c, '%s; sleep 600']".formatted(WORK));
    String counted =
        "grep -sc '^cpuMillis=[0-9]\\{4\\}' " + job.records() + "/attempts/job.0/rank-0 || true";
    Job.until("a sample", () -> Job.shell(counted), "1"::equals);

    Job.shell("scancel --signal=KILL " + job.reaches(now -> now.jobId() != null).jobId() + ".0");

    assertThat(job.fails("Error").usage().cpuSeconds()).isEqualTo(1);
  }

  @Test
  void anArrayAddsUpItsElementsAndNamesTheFirstToFailWithItsOwnLines() {
    Job job =
        Job.run(
            "elements",
            """
            array: {indices: "2,4,9", maxRunning: 1}
            command: [sh, -c, '%s; echo fold $SLURM_ARRAY_TASK_ID; test $SLURM_ARRAY_TASK_ID = 2']
            """
                .formatted(WORK));

    SlurmJobStatus status = job.fails("Error");

    assertThat(status.array().failed()).isEqualTo("4,9");
    assertThat(status.failure().index()).isEqualTo(4);
    assertThat(status.failure().logTail()).isEqualTo("fold 4");
    assertThat(status.usage().cpuSeconds()).isEqualTo(3);
    assertThat(status.usage().peakMemoryBytes()).isBetween(100 * MIB, 199 * MIB);
  }

  @Test
  void aScriptHasOnlyTheFiguresThatCanBeCounted() {
    String script = "script:\n  inline: |\n    #!/bin/sh\n    ";
    Job alone = Job.run("alone", script + WORK);
    Job withSteps = Job.run("steps", script + "srun true");

    assertThat(alone.succeeds().usage()).isEqualTo(new Usage(1L, null, 0L));
    assertThat(withSteps.succeeds().usage()).isEqualTo(new Usage(null, null, 0L));
  }

  @Test
  void topShowsWhatNvmlSaysOfEachRanksGpu() {
    String driver = Job.shell("mktemp -d ~/nvml-XXXX");
    Sandbox.login(
            "gcc",
            "-shared",
            "-fPIC",
            "-o",
            driver + "/libnvidia-ml.so.1",
            Path.of("src/test/c/nvml.c").toAbsolutePath().toString())
        .ok();
    Job job =
        Job.run(
            "gpus",
            "{nodes: 1, tasks: 2, gpusPerNode: 2, env: [{name: LD_LIBRARY_PATH, value: %s}], command: [sh, -c, 'echo up; sleep 600']}"
                .formatted(driver));
    job.prints("up\n", 2);

    String table = Plugin.slurm("top", job.name()).ok();
    job.delete();

    assertThat(table)
        .matches(
            "RANK .* GPU\\(%\\) +GPU-MEMORY\\(bytes\\)\n0 .* 87% +5120Mi/81920Mi\n1 .* <none> +5120Mi/81920Mi");
  }
}
