package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexSetTest {
  @Test
  void whatSlurmsCommandsAreGivenHasNoStepsAndFitsAnArgument() {
    IndexSet scattered = IndexSet.parse("0-3999999:80");

    assertThat(IndexSet.parse("0-600:2").plainLists())
        .singleElement()
        .asString()
        .startsWith("0,2,4,")
        .endsWith(",600");
    assertThat(scattered.plainLists())
        .hasSize(4)
        .allMatch(list -> list.matches("[0-9,]{1,100000}"));
    assertThat(IndexSet.parse(String.join(",", scattered.plainLists())).toString())
        .isEqualTo("0-3999920:80");
  }

  @Test
  void rangesThatWouldTakeMinutesToReadAreRefused() {
    assertThatThrownBy(() -> IndexSet.parse("0-4000000,".repeat(50_000) + "0"))
        .hasMessageEndingWith("overlap too much");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"0-6,8 | 0-6,8", "0-20:5,33%2 | 0,5,10,15,20,33", "[3, 1-2] | 1-3", "7 | 7"})
  void slurmsSpellingsAreRead(String text, String ranges) {
    assertThat(IndexSet.parse(text)).hasToString(ranges);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "3-1 | backwards",
        "0-9:0 | step",
        "1,,2 | not an index",
        "0-999999999 | above 4000000"
      })
  void aMistakeIsNamed(String text, String why) {
    assertThatThrownBy(() -> IndexSet.parse(text))
        .hasMessageContaining(text)
        .hasMessageContaining(why);
  }

  @Test
  void everyOtherElementOfTenThousandIsStillShort() {
    assertThat(IndexSet.of(IntStream.range(0, 5000).map(i -> 2 * i))).hasToString("0-9998:2");
  }

  @Test
  void anySetIsReadBackAsItWasWritten() {
    Random random = new Random(2);
    for (int round = 0; round < 300; round++) {
      double density = random.nextDouble();
      int stride = 1 + random.nextInt(3);
      int[] indices =
          IntStream.range(0, 1 + random.nextInt(2000))
              .filter(i -> i == 0 || random.nextDouble() < density)
              .map(i -> i * stride)
              .toArray();

      assertThat(IndexSet.parse(IndexSet.of(IntStream.of(indices)).toString()).stream().toArray())
          .isEqualTo(indices);
    }
  }
}
