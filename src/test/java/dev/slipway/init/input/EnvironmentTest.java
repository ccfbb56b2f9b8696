package dev.slipway.init.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentTest {
  private final Environment env = new Environment(List.of("A=1", "B=$(A)", "EMPTY=", "PATH=/bin"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      x$(A)y$(A) | x1y1
      $(B)       | $(A)
      <$(EMPTY)> | <>
      $(NONE)    | $(NONE)
      $$(A)      | $(A)
      $$$(A)     | $1
      $A ${A} $  | $A ${A} $
      $(A        | $(A
      """)
  void wordsExpandAsInAPod(String word, String expanded) {
    assertThat(env.expand(List.of(word))).containsExactly(expanded);
  }

  @Test
  void aFileReplacesAddsAndPrepends() {
    assertThat(env.withFile("f", "A=x=\ny\0PATH^=/opt\0EMPTY^=e\0").entries())
        .containsExactly("B=$(A)", "A=x=\ny", "PATH=/opt:/bin", "EMPTY=e");
  }

  @ParameterizedTest
  @ValueSource(strings = {"A=1\0hunter2\0B=1\0", "A=1\0B=hunter2", "A=1\0=hunter2\0"})
  void aBadEntryIsNamedByItsNumberAlone(String content) {
    assertThatThrownBy(() -> env.withFile("f", content))
        .hasMessageContaining("entry 2")
        .hasMessageNotContaining("hunter2");
  }
}
