package dev.slipway.site.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankUsageTest {
  private static final String NODES =
      """
      gpu other 0 GPU-ffff 1 1 1
      gpu n1 0 GPU-aaaa 80 10 100
      gpu n1 1 GPU-bbbb 20 30 100
      gpu n1 2 GPU-cccc -1 -1 -1
      gpu n1 -1 MIG-1111 -1 5 20
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0        |          | [80, 10, 100]
          0,1      |          | [50, 40, 200]
          0        | GPU-bbbb | [20, 30, 100]
          GPU-bb   |          | [20, 30, 100]
          MIG-1111 |          | [null, 5, 20]
          0,7      |          | [null, null, null]
          -1       |          | [null, null, null]
          ''       |          | [null, null, null]
          """)
  void aRankHasTheLoadOfItsOwnGpusOnItsOwnNode(String mask, String recorded, String figures) {
    String placed = recorded == null ? "" : "placed rank-0:gpuUuids=" + recorded + "\n";
    RankUsage rank =
        RankUsage.parse(placed + "used 0 n1 5 6 0-3 " + mask + "\n" + NODES, false).get(0);

    assertThat(Arrays.asList(rank.gpuPercent(), rank.gpuMemoryBytes(), rank.gpuMemoryTotalBytes()))
        .hasToString(figures);
  }
}
