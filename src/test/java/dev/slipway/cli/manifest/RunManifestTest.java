package dev.slipway.cli.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Documents;
import dev.slipway.slurm.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunManifestTest {
  private final ObjectNode job = Documents.object();
  private final RunManifest manifest = new RunManifest(job);
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "$HOME, $HOME",
    "$(date), $$(date)",
    "$$, $$$",
    "--lr=$(LR), --lr=$(LR)",
    "$(echo $(A)), $$(echo $(A))"
  })
  void onlyTheJobsOwnNamesExpandInTheCommand(String typed, String stored) {
    manifest.sweep("LR=0.1,0.01");
    manifest.env("A", Map.of("A", "b"), warnings::add);
    manifest.command(List.of(typed));
    assertThat(job.at("/spec/command/0").asText()).isEqualTo(stored);
    assertThat(job.at("/spec/array/matrix")).hasToString("{\"LR\":[\"0.1\",\"0.01\"]}");
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"-c4 -N1, true", "-N2, false", "-N1-4, false", "-n2, false", "--array=0-1, false"})
  void linesAreLabelledWhereThereMayBeSeveralTasks(String options, boolean one) {
    manifest.options(SbatchOptions.parse(List.of(options.split(" "))));
    assertThat(manifest.hasOneTask()).isEqualTo(one);
  }

  @Test
  void aSecretValueIsWarnedOfAndNotQuoted() {
    manifest.env("HF_TOKEN=abcdefghijklmnop", Map.of(), warnings::add);
    assertThat(warnings).singleElement().asString().contains("--env-from").doesNotContain("abcdef");
  }

  @Test
  void eachMistakeSaysWhatToWrite() {
    assertThatThrownBy(() -> manifest.env("A", Map.of(), warnings::add))
        .hasMessageContaining("A=VALUE");
    assertThatThrownBy(() -> manifest.envFrom("hf")).hasMessageContaining("secret/NAME");
    assertThatThrownBy(() -> manifest.sweep("LR")).hasMessageContaining("NAME=A,B");
    assertThatThrownBy(() -> manifest.sweep("D=[1,2")).hasMessageContaining("lacks a closing ]");
    assertThatThrownBy(() -> manifest.label("team")).hasMessageContaining("KEY=VALUE");
    assertThatThrownBy(() -> manifest.set("env[0].name=A")).hasMessageContaining("set whole");
    manifest.set("nodes=2");
    assertThatThrownBy(() -> manifest.set("nodes.a=1")).hasMessageContaining("nodes has no fields");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          D=[64,64],[128,128]    | [64,64] [128,128]
          DEPTH=2,4              | 2 4
          A={a:(1,2),b:[3]},x    | {a:(1,2),b:[3]} x
          A='a,[b',"it's,",c     | 'a,[b' "it's," c
          """)
  void aSweepSplitsAtCommasOutsideBracketsAndQuotes(String typed, String values) {
    String name = typed.split("=")[0];
    manifest.sweep(typed);
    manifest.command(List.of("$(" + name + ") $(SLURM_ARRAY_TASK_ID)"));

    assertThat(job.at("/spec/array/matrix").get(name))
        .map(JsonNode::asText)
        .containsExactly(values.split(" "));
    assertThat(job.at("/spec/command/0").asText()).doesNotContain("$$");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          restart.when=[Error] | {nodes: 2, restart: {limit: 1, when: [Error]}}
          nodes=4              | {nodes: 4, restart: {limit: 1}}
          restart=null         | {nodes: 2}
          checkpoint={}        | {nodes: 2, restart: {limit: 1}, checkpoint: {}}
          """)
  void anyFieldCanBeSetOverWhatTheManifestHas(String typed, String spec) {
    job.set("spec", Documents.readYaml("{nodes: 2, restart: {limit: 1}}", "test").get(0));

    manifest.set(typed);

    assertThat(job.get("spec")).isEqualTo(Documents.readYaml(spec, "test").get(0));
  }

  @ParameterizedTest
  @CsvSource({
    "--restart, true",
    "--site=a, true",
    "--gres=gpu:1, false",
    "--nice, false",
    "--hold, false"
  })
  void onlyAnOptionThatSbatchLacksIsPutToTheSite(String word, boolean foreign) {
    assertThat(ForeignOptions.isForeign(SbatchOptions.parse(List.of(word)).get(0)))
        .isEqualTo(foreign);
  }
}
