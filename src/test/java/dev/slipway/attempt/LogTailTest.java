package dev.slipway.attempt;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogTailTest {
  @Test
  void itIsTheLastTwentyLinesWithoutTheInitsOpeningOnes() {
    String log =
        IntStream.range(0, 30).mapToObj(i -> i + "\n").collect(joining())
            + "slipway-init: rank 1 of 2 on n\nslipway-init: warning: w\nslipway-init: cannot run\n\n";
    assertThat(LogTail.of(log, List.of("")).lines())
        .hasSize(20)
        .startsWith("11")
        .endsWith("29", "slipway-init: cannot run");
  }

  @Test
  void noPartOfASecretSurvivesTheCut() {
    String secret = "s".repeat(50) + "\n" + "t".repeat(50);
    assertThat(LogTail.of(secret + "x".repeat(4080), List.of(secret))).startsWith("***x");
    assertThat(LogTail.of("x".repeat(5000), List.of())).hasSize(4096);
  }
}
