package dev.slipway.translate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.run.JobDirectory;
import dev.slipway.slurm.SbatchOptions;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MissingDirectoriesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -o logs/%j.out -e logs/%j.err      | [logs]                        | 0
          -o out/a/%j -e /err/%j -D sub      | [sub/out/a, /err]             | 0
          -o /scratch/%u/%x/100%%/%j -J fern | [/scratch/${USER}/fern/100%]  | 0
          -o %j.out -e /state/records/a.b.0/e | []                           | 0
          -o ~/logs/o -e $HOME/logs/e        | []                            | 0
          -o logs/%A/%a.out                  | []                            | 1
          """)
  void theDirectoriesOfOutputAreMadeWhereTheyCanBeKnown(
      String options, String paths, int warnings) {
    MissingDirectories missing =
        MissingDirectories.forOutput(
            SbatchOptions.parse(List.of(options.split(" "))), new JobDirectory("/state", "a.b.0"));

    assertThat(missing.paths()).hasToString(paths);
    assertThat(missing.warnings())
        .hasSize(warnings)
        .allMatch(text -> text.contains("keep %A to the file's name"));
  }
}
