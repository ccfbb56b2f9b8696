package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.attempt.Cause;
import dev.slipway.attempt.Effect;
import dev.slipway.attempt.Ending;
import dev.slipway.attempt.Next;
import dev.slipway.attempt.TaskReports;
import dev.slipway.init.input.Environment;
import dev.slipway.launch.JobSettings;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.UsageCounts;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttemptRecordsTest {
  private final MemoryDisk disk = new MemoryDisk();

  static BatchStart start(String variables) {
    return new BatchStart(
        new JobDirectory("/state", "key"),
        JobSettings.parse("{\"job\": {}}"),
        new Environment(List.of(variables.split(" +", -1))),
        "/work",
        "/log",
        "/log",
        List.of());
  }

  private void write(String file, String fields) {
    disk.put("/state/records/key/attempts/" + file, fields.replace(' ', '\n'));
  }

  @Test
  void theTotalHasAnAttemptThatLostItsNodeAndCountsEachEarlierOneOnce() {
    disk.now = 1010;
    write("4.0/rank-0", "cpuMillis=7000 peakBytes=900");
    write("4.0/ended", "usage=7000.900.50");
    write("4.1/started", "time=1000");
    write("4.1/rank-0", "cpuMillis=300 peakBytes=10");
    write("4.3/started", "time=2000");
    write("4.3/rank-0", "cpuMillis=20 peakBytes=500");
    write("4.3/rank-1", "cpuMillis=1 peakBytes=600");
    write("4.3/rank-2", "cpuMillis=garbage");
    write("5.0/rank-0", "cpuMillis=99999 peakBytes=99999");
    assertThat(new AttemptRecords(start("SLURM_ARRAY_TASK_ID=4 SLURM_GPUS=2"), disk).usage(3, 2100))
        .isEqualTo(new UsageCounts(7321, 900, 50 + 2 * 10 + 2 * 100));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JOB_NUM_NODES=2 NTASKS=4                                    | 0
          JOB_NUM_NODES=2 GPUS_ON_NODE=4                              | 8
          JOB_NUM_NODES=2 GPUS_ON_NODE=4 GPUS=a100:5                  | 5
          JOB_NUM_NODES=1 GPUS=a100:2,v100:1                          | 3
          JOB_NUM_NODES=2 GPUS_ON_NODE=2 GPUS_PER_TASK=l4:1 NTASKS=3  | 3
          """)
  void theGpusOfAnAllocationFollowFromWhatSlurmSets(String variables, long gpus) {
    assertThat(start(variables.replaceAll("(\\S+)", "SLURM_$1")).gpus()).isEqualTo(gpus);
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', false, false",
    "tasks=2 checkpoint=ignored, '', false, false",
    "tasks=2, tasks=2, true, false",
    "tasks=2 checkpoint=ignored, checkpoint=sent, true, false",
    "tasks=2 checkpoint=ignored, checkpoint=ignored checkpoint=sent, true, false",
    "tasks=2 checkpoint=ignored, checkpoint=ignored, true, true"
  })
  void itTakesEveryRankToProveAStartOrThatTheSignalWasIgnored(
      String first, String second, boolean started, boolean finished) {
    List<String> ranks = Stream.of(first, second).filter(rank -> !rank.isEmpty()).toList();
    IntStream.range(0, ranks.size()).forEach(i -> write("job.0/rank-" + i, ranks.get(i)));
    TaskReports reports = new AttemptRecords(start(""), disk).reports(0);
    assertThat(List.of(reports.started(), reports.finished())).containsExactly(started, finished);
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 2", "3, 4"})
  void aStartsNumberCountsTheRestartsInPlace(int restarts, int number) {
    write("job.0/started", "slurmRestarts=0");
    write("job.1/started", "slurmRestarts=0");
    assertThat(
            new AttemptRecords(start("SLURM_RESTART_COUNT=" + restarts), disk).numberOfThisStart())
        .isEqualTo(number);
  }

  @Test
  void theLastElementToEndRemovesTheArraysSecrets() {
    disk.put("/state/records/key/indices", "0-4:2");
    disk.put("/state/secrets/key/env", "");
    for (int index : List.of(0, 4, 2)) {
      assertThat(disk.exists("/state/secrets/key")).isTrue();
      RecordWriter writer = new RecordWriter(start("SLURM_ARRAY_TASK_ID=" + index), disk);
      writer.begin(new Next.Begin(0, 0, "", ""), 1);
      TaskReports.Failure none = new TaskReports.Failure(null, null, null, null, null);
      Ending ending = new Ending(index + ".0", Cause.Succeeded, 0, none, null, List.of());
      writer.end(new Effect.End(ending, true), null, 2);
    }
    assertThat(disk.exists("/state/secrets/key")).isFalse();
  }
}
