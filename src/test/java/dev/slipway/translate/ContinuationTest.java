package dev.slipway.translate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Manifests;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatusBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContinuationTest {
  private static final String SOURCE = "source: {git: {url: /repository}}, command: [a]";

  private static String judge(String spec, String phase, String cluster) {
    SlurmJob earlier = Manifests.job("{" + spec.replaceFirst("^SOURCE", SOURCE) + "}");
    earlier.setStatus(
        SlurmJobStatusBuilder.builder()
            .phase(Phase.valueOf(phase))
            .cluster(cluster)
            .user("me")
            .directory(cluster == null ? null : "/state/jobs/a")
            .build());
    try {
      return Continuation.obstacle("a", earlier, "here", "me");
    } catch (InvalidJob e) {
      return e.getMessage();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SOURCE                                  | Failed    | here  |
          SOURCE, workingDir: sub                 | Succeeded | here  |
          SOURCE, workingDir: $SLIPWAY_SOURCE/sub | Succeeded | here  |
          SOURCE                                  | Running   | here  | Waiting for SlurmJob "a" to end.
          SOURCE                                  | Failed    | there | spec.continueFrom: SlurmJob "a" ran as me on there
          SOURCE                                  | Failed    |       | spec.continueFrom: SlurmJob "a" never got as far as a directory
          SOURCE, workingDir: /scratch            | Running   | here  | spec.continueFrom: SlurmJob "a" does not run in a copy of a source
          command: [a]                            | Failed    | here  | spec.continueFrom: SlurmJob "a" does not run in a copy of a source
          SOURCE, array: {indices: 0-1}           | Failed    | here  | spec.continueFrom: SlurmJob "a" is an array
          """)
  void aJobGoesOnOnlyInTheSourceOfOneThatHasEndedOnItsOwnLogin(
      String spec, String phase, String cluster, String expected) {
    assertThat(judge(spec, phase, cluster)).isEqualTo(expected);
  }
}
