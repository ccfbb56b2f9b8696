package dev.slipway.translate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.run.JobDirectory;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputPatternsTest {
  @ParameterizedTest
  @CsvSource({
    "/plain, -o out, ''",
    "/1%j, -N1, --output=/1%%j/jobs/k/slurm-%j.out",
    "/1%j, -a 1-2, --output=/1%%j/jobs/k/slurm-%A_%a.out",
    "/1%j, -o /abs -e %x.err, --error=/1%%j/jobs/k/%x.err",
    "/1%j, -o out -D /elsewhere, ''",
    "/a\\1%j, -o out, --output=/a\\\\1%j/jobs/k/out"
  })
  void aDirectoryThatSlurmWouldMisreadIsEscaped(String state, String options, String expected) {
    List<SbatchOption> anchored =
        OutputPatterns.anchored(
            new JobDirectory(state, "k"), SbatchOptions.parse(List.of(options.split(" "))));

    assertThat(anchored.stream().map(SbatchOption::argument).collect(joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void aPatternThatABackslashWouldTurnOffIsRefused() {
    assertThatThrownBy(() -> OutputPatterns.slurmLog(new JobDirectory("/a\\b", "k"), true))
        .isInstanceOf(InvalidJob.class)
        .hasMessageContaining("spec.stateDir");
  }
}
