package dev.slipway.cli.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Documents;
import dev.slipway.slurm.SbatchOptions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunManifestTest {
  private final ObjectNode job = Documents.object();
  private final RunManifest manifest = new RunManifest(job);
  private final StoredValues values = new StoredValues();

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
    manifest.env("A=b", Map.of(), values);
    manifest.command(List.of(typed));
    assertThat(job.at("/spec/command/0").asText()).isEqualTo(stored);
    assertThat(job.at("/spec/array/matrix")).hasToString("{\"LR\":[\"0.1\",\"0.01\"]}");
  }

  @ParameterizedTest
  @CsvSource({"-c4 -N1, true", "-N2, false", "-N1-4, false", "-n2, false", "--array=0-1, false"})
  void linesAreLabelledWhereThereMayBeSeveralTasks(String options, boolean one) {
    manifest.options(SbatchOptions.parse(List.of(options.split(" "))));
    assertThat(manifest.hasOneTask(Documents.object())).isEqualTo(one);
  }

  @ParameterizedTest
  @CsvSource({"-c4, false", "-N1, true", "-n1, true", "-N1 --ntasks-per-node=2, false"})
  void aJobInAnAllocationOfTwoNodesHasOneTaskOnlyIfItAsksForSo(String options, boolean one) {
    manifest.set("allocation=dev");
    manifest.options(SbatchOptions.parse(List.of(options.split(" "))));
    assertThat(manifest.hasOneTask(Documents.object().put("nodes", 2))).isEqualTo(one);
  }

  @ParameterizedTest
  @ValueSource(strings = {"HF_TOKEN", "HF_TOKEN=abcdefghijklmnop"})
  void aValueFromHereOrOneThatLooksSecretIsInNeitherTheManifestNorTheCommand(String typed) {
    manifest.env(typed, Map.of("HF_TOKEN", "abcdef"), values);
    assertThat(job.toString()).contains("storedRef").doesNotContain("abcdef");
    assertThatThrownBy(() -> manifest.command(List.of("--token=$(HF_TOKEN)")))
        .hasMessageContaining("HF_TOKEN=VALUE");
  }

  @Test
  void anotherRunTakesStoredValuesFromHereAgainOrSaysWhichItLacks() {
    manifest.env("A", Map.of("A", "b"), values);
    String first = job.toString();
    assertThatThrownBy(() -> new StoredValues().renew(job.path("spec"), Map.of()))
        .hasMessageContaining("takes A from your environment");
    new StoredValues().renew(job.path("spec"), Map.of("A", "c"));
    assertThat(job.toString()).isNotEqualTo(first).hasSameSizeAs(first);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- {LR: 1e-3, model.depth: [64, 64]}\r\n",
        "[{\"LR\": 1e-3, \"model.depth\": \"[64,64]\"}]"
      })
  void aSweepFileKeepsItsValuesAsTyped(String text) {
    manifest.combinations(text, "file");
    manifest.command(List.of("$(model.depth)"));
    assertThat(job.at("/spec/array/combinations"))
        .hasToString("[{\"LR\":\"1e-3\",\"model.depth\":\"[64,64]\"}]");
    assertThat(job.at("/spec/command/0").asText()).isEqualTo("$(model.depth)");
  }

  @Test
  void eachMistakeSaysWhatToWrite() {
    assertThatThrownBy(() -> manifest.env("A", Map.of(), values)).hasMessageContaining("A=VALUE");
    assertThatThrownBy(() -> manifest.envFrom("hf")).hasMessageContaining("secret/NAME");
    assertThatThrownBy(() -> manifest.sweep("LR")).hasMessageContaining("NAME=A,B");
    assertThatThrownBy(() -> manifest.sweep("D=[1,2")).hasMessageContaining("lacks a closing ]");
    assertThatThrownBy(() -> manifest.combinations("LR: [1, 2]", "f"))
        .hasMessageContaining("one list");
    assertThatThrownBy(() -> manifest.build(null, List.of("a")))
        .hasMessageContaining("--build TEXT");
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
