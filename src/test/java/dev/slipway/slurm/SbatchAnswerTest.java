package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SbatchAnswerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0   | 41                                                                                        | Accepted[jobId=41]
      0   | sbatch: note from the site\\n41;east                                                      | Accepted[jobId=41]
      0   | welcome                                                                                   | Unknown
          | ''                                                                                        | Unknown
      124 | ''                                                                                        | Unknown
      137 | ''                                                                                        | Unknown
      1   | sbatch: error: Batch job submission failed: Socket timed out on send/recv operation       | Unknown
      1   | sbatch: error: Unable to contact slurm controller (receive failure)                       | Unknown
      1   | sbatch: error: Unable to contact slurm controller (connect failure)                       | NotNow
      1   | sbatch: error: QOSMaxSubmitJobPerUserLimit\\nsbatch: error: Job violates accounting policy | NotNow
      127 | timeout: failed to run command sbatch                                                     | NotNow
      1   | sbatch: error: invalid partition specified: x\\nsbatch: error: Invalid partition name      | Refused[why=invalid partition specified: x; Invalid partition name]
      255 | sbatch: unrecognized option --image                                                       | Refused
      """)
  void onlyACertainAnswerIsTakenForOne(Integer exitCode, String output, String answer) {
    assertThat(SbatchAnswer.of(exitCode, output.replace("\\n", "\n")).toString())
        .startsWith(answer);
  }
}
