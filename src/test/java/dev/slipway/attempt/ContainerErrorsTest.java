package dev.slipway.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerErrorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [2026-01-01] error: pyxis: start failed~error: pyxis: printing enroot log file:~error: pyxis:     no /bin/sh~error: pyxis: couldn't start | start failed; no /bin/sh
      INFO: mounting~FATAL:   image is damaged~srun: error: n1: task 0: Exited | FATAL:   image is damaged
      Error: crun: no such file                                                | Error: crun: no such file
      srun: error: n1: task 0: Exited with exit code 1                         |
      """)
  void theRuntimesOwnWordsAreFound(String lines, String words) {
    assertThat(ContainerErrors.in(new JobLog(lines.replace('~', '\n'))))
        .isEqualTo(words == null ? null : "the container could not start: " + words);
  }
}
