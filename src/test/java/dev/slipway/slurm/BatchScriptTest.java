package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchScriptTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CLEAN = "#!/bin/bash\n#SBATCH --nodes=2\nsrun ./solve\n";
  private static final Map<String, String> REFUSALS =
      Map.of(
          "ambiguous-abbreviation", "line 2: \"--ntask\" is ambiguous",
          "spaces-around-equals", "line 2: \"--nodes =\" has spaces around =: write --nodes=3",
          "shebang-not-first", "line 1: the first line");
  private static final Map<String, List<String>> WARNED =
      Map.of(
          "disabled-directives", List.of("line 6", "line 7"),
          "directive-after-first-command", List.of("line 4", "line 5"),
          "shell-variables-stay-literal", List.of("line 2", "line 3"));

  static Stream<Named<JsonNode>> cases() throws IOException {
    try (var in = BatchScriptTest.class.getResourceAsStream("/cases/sbatch-headers.jsonl")) {
      List<JsonNode> rows = JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll();
      return rows.stream().map(row -> Named.of(row.get("name").asText(), row));
    }
  }

  static Stream<Named<JsonNode>> accepted() throws IOException {
    return cases().filter(row -> row.getPayload().get("accepted").asBoolean());
  }

  static Stream<Named<JsonNode>> refused() throws IOException {
    return cases()
        .filter(row -> !row.getPayload().get("accepted").asBoolean())
        .filter(row -> !row.getName().equals("crlf"));
  }

  @ParameterizedTest
  @MethodSource("accepted")
  void headersMeanWhatTheyMeanToSbatch(JsonNode row) {
    BatchScript script = BatchScript.parse(row.get("script").asText());
    List<JsonNode> components = script.components().stream().map(BatchScriptTest::json).toList();
    assertThat(components)
        .containsExactlyElementsOf(
            row.has("components") ? row.get("components") : List.of(row.get("options")));
    assertThat(script.text()).isEqualTo(row.get("script").asText());
    assertThat(script.warnings())
        .map(warning -> warning.substring(0, warning.indexOf(':')))
        .isEqualTo(WARNED.getOrDefault(row.get("name").asText(), List.of()));
    row.path("normalized")
        .properties()
        .forEach(stated -> checkAmount(components.get(0), stated.getKey(), stated.getValue()));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void whatSbatchRefusesIsRefusedWithItsLine(JsonNode row) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BatchScript.parse(row.get("script").asText()))
        .withMessageStartingWith(REFUSALS.get(row.get("name").asText()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#!/bin/bash\r\n#SBATCH --nodes=2\r\nsrun ./solve\r\n",
        "\uFEFF" + CLEAN,
        "\n \n" + CLEAN
      })
  void whatAnEditorDidIsMendedWithOneWarning(String saved) {
    BatchScript script = BatchScript.parse(saved);
    assertThat(script.text()).isEqualTo(CLEAN);
    assertThat(script.components()).containsExactly(List.of(new SbatchOption("nodes", "2")));
    assertThat(script.warnings()).singleElement().asString().startsWith("line 1: ");
  }

  @ParameterizedTest
  @CsvSource({
    "'  #SBATCH -N2', indented",
    "#sbatch -N2, misspelt",
    "#BATCH --nodes=2, misspelt",
    "#SBATCH \u2013nodes=2, typographic dash",
    "#SBATCH -\u2014nodes 2, typographic dash",
    "#PBS -l nodes=2, another scheduler",
    "SBATCH -N2, run as a command"
  })
  void anIgnoredDirectiveIsWarnedOfByItsOriginalLine(String line, String slip) {
    BatchScript script = BatchScript.parse("\n#!/bin/bash\n" + line + "\ntrue\n");
    assertThat(script.components()).containsExactly(List.of());
    assertThat(script.warnings()).last().asString().startsWith("line 3: ").contains(slip);
  }

  @Test
  void directivesInHereDocumentsAreNoMistake() {
    String script = CLEAN + "cat >next.sh <<'END'\n#!/bin/sh\n#SBATCH -N1\nEND\n#SBATCH -N3\n";
    assertThat(BatchScript.parse(script).warnings()).singleElement().asString().contains("line 8");
  }

  @ParameterizedTest
  @CsvSource({
    "'', empty",
    "'#!/bin/sh\n#SBATCH -J \"a', line 2: the quote",
    "'#!/bin/sh\n#SBATCH -J a b', line 2: \"b\" is not an option",
    "'#!/bin/sh\rtrue\r', carriage return"
  })
  void brokenScriptsAreRefused(String script, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BatchScript.parse(script))
        .withMessageContaining(message);
  }

  private static void checkAmount(JsonNode options, String amount, JsonNode stated) {
    if (amount.equals("timeMinutes")) {
      assertThat(TimeLimit.parse(options.get("time").asText()).minutes())
          .isEqualTo(stated.asLong());
    } else if (amount.endsWith("MiB")) {
      String option = amount.equals("memPerCpuMiB") ? "mem-per-cpu" : "mem";
      assertThat(Memory.parse(options.get(option).asText()).mebibytes()).isEqualTo(stated.asLong());
    }
  }

  private static JsonNode json(List<SbatchOption> options) {
    ObjectNode lastWins = JSON.createObjectNode();
    options.forEach(o -> lastWins.putPOJO(o.name(), o.value() == null ? true : o.value()));
    return JSON.valueToTree(JSON.convertValue(lastWins, Map.class));
  }
}
