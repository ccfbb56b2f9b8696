package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.run.Fields;
import dev.slipway.run.UsageCounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttemptUsageTest {
  @TempDir Path attempts;

  private Path write(String file, String fields) throws IOException {
    Files.createDirectories(attempts.resolve(file).getParent());
    return Files.writeString(attempts.resolve(file), fields.replace(' ', '\n'));
  }

  @Test
  void theTotalHasAnAttemptThatLostItsNodeAndCountsEachEarlierOneOnce() throws IOException {
    write("4.0/rank-0", "cpuMillis=7000 peakBytes=900");
    write("4.0/ended", "usage=7000.900.50");
    write("4.1/started", "time=1000");
    Files.setLastModifiedTime(
        write("4.1/rank-0", "cpuMillis=300 peakBytes=10"), FileTime.fromMillis(1_010_000));
    write("4.3/started", "time=2000");
    write("4.3/rank-0", "cpuMillis=20 peakBytes=500");
    write("4.3/rank-1", "cpuMillis=1 peakBytes=600");
    write("4.3/rank-2", "cpuMillis=garbage");
    write("5.0/rank-0", "cpuMillis=99999 peakBytes=99999");

    assertThat(
            AttemptUsage.total(
                attempts.resolve("4.3").toFile(),
                3,
                Fields.parse("gpus=2"),
                Instant.ofEpochSecond(2100)))
        .isEqualTo(new UsageCounts(7321, 900, 50 + 2 * 10 + 2 * 100));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nodes=2 tasks=4                               | 0
          nodes=2 gpusOnNode=4                          | 8
          nodes=2 gpusOnNode=4 gpus=a100:5              | 5
          nodes=1 gpus=a100:2,v100:1                    | 3
          nodes=2 gpusOnNode=2 gpusPerTask=l4:1 tasks=3 | 3
          """)
  void theGpusOfAnAllocationFollowFromWhatSlurmSets(String variables, long gpus) {
    assertThat(AttemptUsage.allocatedGpus(Fields.parse(variables.replace(' ', '\n'))))
        .isEqualTo(gpus);
  }
}
