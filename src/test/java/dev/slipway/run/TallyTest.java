package dev.slipway.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.slurm.IndexSet;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TallyTest {
  private static final IndexSet ALL = IndexSet.parse("0-999999");

  @Test
  void aMillionScatteredElementsAreCountedExactlyInLittleText() {
    Random random = new Random(1);
    IndexSet failed = IndexSet.of(ALL.stream().filter(index -> random.nextInt(10) == 0));
    Tally tally =
        new ElementStates(ALL.minus(failed), failed, IndexSet.EMPTY, IndexSet.EMPTY)
            .tally(Tally.LONGEST_LIST);

    assertThat(tally.fields()).hasSizeLessThan(3 * Tally.LONGEST_LIST);
    assertThat(Tally.in(Fields.parse(tally.fields()))).isEqualTo(tally);
    assertThat(tally.failed().count()).isEqualTo(failed.size());
    assertThat(tally.isCut()).isTrue();
    assertThat(IndexSet.parse(tally.failed().indices()).minus(failed).isEmpty()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "succeeded=1",
        "succeeded=1\nsucceededList=0-5\nfailed=0\nrunning=0\npending=0"
      })
  void whatIsNoTallyIsNotReadAsOne(String text) {
    assertThat(Tally.in(Fields.parse(text))).isNull();
  }
}
