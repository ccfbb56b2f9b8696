package dev.slipway.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.Documents;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {} | Pending | 1
          {phase: Queued, reason: Priority, expectedStartTime: "2030-01-01T08:00:00Z"} | Queued (Priority); expected to start at 2030-01-01T08:00:00Z | 1
          {phase: Running, nodeList: "n[1-2]", array: {running: "0-1"}} | Running on n[1-2]; running 0-1 | 1
          {phase: Failed, reason: Error, message: It broke., exitCode: 42} | Failed (Error): It broke | 42
          {phase: Failed, reason: TimeLimit, exitCode: 0} | Failed (TimeLimit) | 1
          {phase: Succeeded} | Succeeded | 0
          """)
  void statusesHaveTheirWordsAndExitCodes(String status, String words, int exitCode) {
    JsonNode job = job("{}", status);
    assertThat(StatusText.describe(job)).isEqualTo(words);
    assertThat(StatusText.exitCode(job)).isEqualTo(exitCode);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' |
          UNLIMITED |
          1-00:00:00 | of 1-00:00:00
          """)
  void elapsedTimeIsShownAgainstTheLimitThatSlurmHas(String timeLimit, String limit) {
    JsonNode job =
        job(
            "{}",
            "{phase: Running, startTime: '2030-01-01T08:00:00Z', timeLimit: '" + timeLimit + "'}");
    assertThat(StatusText.elapsed(job, Instant.parse("2030-01-01T08:01:05Z")))
        .isEqualTo(", elapsed 00:01:05" + (limit == null ? "" : " " + limit));
  }

  private static JsonNode job(String spec, String status) {
    return Documents.readYaml("spec: " + spec + "\nstatus: " + status, "test").get(0);
  }
}
