package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@SlurmSensitive
class ArrayIT {
  @Test
  void oneObjectIsOneThrottledArrayWhoseElementsKnowTheirIndex() {
    Job job = Job.example("array.yaml", "sweep");

    assertThat(job.succeeds().array())
        .isEqualTo(new SlurmJobStatus.Elements("0-7", null, null, null));
    assertThat(job.inSlurm()).contains("ArrayTaskThrottle=3");
    assertThat(job.logs().lines().filter(line -> line.startsWith("training")))
        .containsExactlyElementsOf(
            IntStream.range(0, 8).mapToObj(i -> "training fold " + i).toList());
  }

  @Test
  void aFailedOrCancelledElementLeavesTheOthersAlone() {
    Job job =
        Job.run(
            "mixed",
            """
        array: {indices: "1-3,9"}
        command: [sh, -c, 'case $(SLURM_ARRAY_TASK_ID) in 2) echo bad fold; exit 5;; 9) sleep 600;; esac']
        """);
    String id =
        job.reaches(
                status -> new SlurmJobStatus.Elements("1,3", "2", "9", null).equals(status.array()))
            .jobId();

    Job.shell("scancel " + id + "_9");

    SlurmJobStatus status = job.fails("Error");
    assertThat(status.array()).isEqualTo(new SlurmJobStatus.Elements("1,3", "2,9", null, null));
    assertThat(status.exitCode()).isEqualTo(5);
    assertThat(status.failure().logTail()).endsWith("bad fold");
  }

  @Test
  void tenThousandElementsHaveASmallStatusAndAreCancelledTogether() {
    Job job =
        Job.run("large", "{array: {indices: 0-9999, maxRunning: 1}, command: [sleep, '600']}");

    SlurmJobStatus status =
        job.reaches(
            now -> new SlurmJobStatus.Elements(null, null, "0", "1-9999").equals(now.array()));

    job.delete();
    Job.until("an empty queue", () -> Job.shell("squeue -h -j " + status.jobId()), String::isEmpty);
  }
}
