package dev.slipway.cli.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
  }
}
