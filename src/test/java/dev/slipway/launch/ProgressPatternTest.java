package dev.slipway.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgressPatternTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      step [0-9]+ | a step 1 b<LF>other<LF>    | 0 | 11
      step [0-9]+ | step 1<CR>step 2<CR>step 3 | 0 | 14
      step [0-9]+ | step 1                     | 0 | 0
      step [0-9]+ | step 1<LF>x<LF>            | 7 | 0
      step [0-9]+ | step 1<LF>x<LF>            | 6 | 7
      ^\\d+%$     | 5%<CR><LF>                 | 0 | 3
      époque.2    | époque 2<LF>               | 0 | 10
      p\\s1       | step<LF>1<LF>              | 0 | 0
      """)
  void aLineCountsOnceItHasEnded(String pattern, String output, int from, int end) {
    byte[] bytes = output.replace("<LF>", "\n").replace("<CR>", "\r").getBytes(UTF_8);
    assertThat(new ProgressPattern(pattern).endOfLastMatch(bytes, from)).isEqualTo(end);
  }

  @Test
  void aPatternThatWouldBacktrackForEverIsAnswered() {
    assertThat(
            new ProgressPattern("(a+)+$")
                .endOfLastMatch(("a".repeat(100_000) + "!\n").getBytes(UTF_8), 0))
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "step [0-9, missing closing ]",
    "(?=x), unsupported Perl syntax",
    "(a)\\1, invalid escape",
    "((a{1000}){1000}){1000}, longer than the limit",
    "'(?:([(]{100}){10,}){1,100}', longer than the limit"
  })
  void oneThatIsNoRe2OrWouldFillTheHeapIsRefused(String pattern, String why) {
    assertThatThrownBy(() -> new ProgressPattern(pattern)).hasMessageContaining(why);
  }
}
