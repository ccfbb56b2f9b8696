package dev.slipway.cli.manifest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cli.kube.ConnectionFlags;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kind: slurmjob                    | only kind "slurmjob"
          kind: Secret\\n---\\nkind: Job     | only kind "Secret", "Job"
          srun hostname                     | kubectl slurm import
          """)
  void aFileWithNoJobSaysWhatItHolds(String text, String ending, @TempDir Path directory)
      throws IOException {
    Path file = Files.writeString(directory.resolve("job.yaml"), text.translateEscapes());

    assertThatThrownBy(() -> Manifest.read(file.toString(), new ConnectionFlags()))
        .hasMessageEndingWith(ending);
  }
}
