package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PartitionTest {
  @Test
  void theDefaultIsFirstAndGpusAreFreeOnlyOnNodesThatCanTakeAJob() {
    String sinfo =
        """
        gpu|2-00:00:00|mixed|gpu:a100:4(S:0-1),shard:8|gpu:a100:3(IDX:0-1,3),shard:0|
        gpu|2-00:00:00|idle~|gpu:a100:2,gpu:1g.5gb:7|gpu:a100:0(IDX:N/A),gpu:1g.5gb:0(IDX:N/A)|
        gpu|2-00:00:00|drained|gpu:a100:4|gpu:a100:0(IDX:N/A)|
        gpu|2-00:00:00|idle*|gpu:a100:4|gpu:a100:0(IDX:N/A)|
        main*|infinite|allocated|gpu:2|gpu:(null):1(IDX:0)|
        main*|infinite|idle|(null)|gpu:0|
        """;

    assertThat(Partition.parse(sinfo))
        .containsExactly(
            new Partition("main", true, "infinite", 2, 1, List.of(new Partition.Gpus("", 2, 1))),
            new Partition(
                "gpu",
                false,
                "2-00:00:00",
                4,
                1,
                List.of(new Partition.Gpus("1g.5gb", 7, 7), new Partition.Gpus("a100", 14, 3))));
  }
}
