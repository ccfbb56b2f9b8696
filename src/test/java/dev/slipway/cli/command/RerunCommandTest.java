package dev.slipway.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.Documents;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class RerunCommandTest {
  private static JsonNode rerun(String first, String... flags) {
    String[] words = Stream.concat(Stream.of("sweep"), Stream.of(flags)).toArray(String[]::new);
    return CommandLine.populateCommand(new RerunCommand(), words).manifest(yaml(first));
  }

  private static JsonNode yaml(String text) {
    return Documents.readYaml(text, "test").get(0);
  }

  @Test
  void theFailedElementsRunOnTheSameClusterAndCommit() {
    JsonNode again =
        rerun(
            """
            metadata: {name: sweep, labels: {a: b}, annotations: {slipway.dev/cancel: me}}
            spec: {suspend: true, source: {git: {url: u, revision: main}}, array: {matrix: {A: [x, y, z]}, maxRunning: 2}}
            status: {cluster: east, source: abc123, array: {failed: "0,2"}}
            """,
            "--failed");

    assertThat(again.get("metadata")).isEqualTo(yaml("generateName: sweep-"));
    assertThat(again.get("spec"))
        .isEqualTo(
            yaml(
                "{cluster: east, source: {git: {url: u, revision: abc123}}, array: {matrix: {A: [x, y, z]}, maxRunning: 2, indices: '0,2'}}"));
  }

  @Test
  void namesDoNotGrowFromRerunToRerun() {
    assertThat(
            rerun("{metadata: {generateName: train-}, spec: {}}")
                .at("/metadata/generateName")
                .asText())
        .isEqualTo("train-");
  }

  @Test
  void aJobOfWhichNothingFailedIsNotRunAgainForItsFailures() {
    assertThatThrownBy(() -> rerun("{spec: {}, status: {phase: Succeeded}}", "--failed"))
        .hasMessageContaining("nothing of sweep has failed");
  }

  @Test
  void theSameSourceIsOfTheSameCommit() {
    JsonNode again =
        rerun("{metadata: {annotations: {slipway.dev/git-commit: abc, other: x}}, spec: {}}");

    assertThat(again.at("/metadata/annotations")).isEqualTo(yaml("slipway.dev/git-commit: abc"));
  }
}
