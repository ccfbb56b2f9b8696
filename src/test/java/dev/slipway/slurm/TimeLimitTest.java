package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeLimitTest {
  @ParameterizedTest
  @CsvSource({
    "90, 01:30:00", "12:30, 00:12:30", "3:0:0, 03:00:00", "72:00:00, 3-00:00:00",
    "1-12, 1-12:00:00", "1-12:30, 1-12:30:00", "1-12:00:05, 1-12:00:05", "0, 00:00:00",
    "2h30m, 02:30:00", "2H 30M, 02:30:00", "1d, 1-00:00:00", "1.5h, 01:30:00",
    "2 hours, 02:00:00", "45min, 00:45:00", "90s, 00:01:30", "1w, 7-00:00:00",
    "' 10 ', 00:10:00", "UNLIMITED, UNLIMITED", "infinite, UNLIMITED", "-1, UNLIMITED"
  })
  void eachSpellingIsSentAsSlurmReadsIt(String typed, String sent) {
    assertThat(TimeLimit.parse(typed).slurm()).isEqualTo(sent);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "soon", "2h30", "1:2:3:4", "-5", "1.5", "5ms", "1-", "99999999999999999999d"})
  void whatIsNoTimeIsRefusedByName(String typed) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TimeLimit.parse(typed))
        .withMessageContainingAll('"' + typed + '"', "write");
  }

  @Test
  void whatIsSentReadsBackAsTheSameLimit() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      TimeLimit limit = new TimeLimit(random.nextInt(40_000_000));
      assertThat(TimeLimit.parse(limit.slurm())).isEqualTo(limit);
      assertThat(TimeLimit.parse(limit.seconds() / 60 + "m" + limit.seconds() % 60 + "s"))
          .isEqualTo(limit);
    }
  }
}
