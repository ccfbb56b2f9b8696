package dev.slipway.cli.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Documents;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.SbatchOptions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptManifestTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -N2 -n8 -c4 -t 12:30 -t 2:00:00         | {nodes: 2, tasks: 8, cpusPerTask: 4, timeLimit: "2:00:00"}
          --gpus-per-node=h100:4 --mem=96GB       | {gpusPerNode: 4, gpuType: h100, memoryPerNode: 96GB}
          -p a,b -A tide@x --exclusive -x n[1-2]  | {partition: "a,b", account: tide@x, exclusive: true, exclude: "n[1-2]"}
          --array=0-20:5,33%2                     | {array: {indices: "0-20:5,33", maxRunning: 2}}
          -N2-4 --exclusive=user --gres=gpu:1     | {}
          -N4 -n2 --mem=1G --mem-per-cpu=1G -x ./f | {}
          """)
  void importLiftsOnlyWhatLosesNothingAndKeepsTheScript(String header, String fields) {
    String text = "#!/bin/sh\n#SBATCH " + header + "\nsrun a\n";
    ObjectNode spec =
        ScriptManifest.imported(BatchScript.parse(text), "a.sh", List.of())
            .withObjectProperty("spec");
    assertThat(spec.remove("script").get("inline").asText()).isEqualTo(text);
    assertThat(spec).isEqualTo(yaml(fields));
  }

  @Test
  void heterogeneousJobsLiftNothingAndAreNamedAfterTheirJob() {
    BatchScript script =
        BatchScript.parse("#!/bin/sh\n#SBATCH -N1 -J _My_Job\n#SBATCH hetjob\n#SBATCH -N3\n");
    ObjectNode job = ScriptManifest.imported(script, "a.sh", List.of());
    assertThat(job.get("spec").fieldNames()).toIterable().containsExactly("script");
    assertThat(job.at("/metadata/name").asText()).isEqualTo("my-job");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -N2-4 -p a --hint=x       | {partition: a, sbatchArgs: [--nodes=2-4, --hint=x]} |
          -D run1 -H -M far         | {workingDir: ~/run1, suspend: true, cluster: far}   |
          -d afterok:a:b,afterany:c | {dependsOn: [{name: a, state: Succeeded}, {name: b, state: Succeeded}, {name: c, state: Finished}]} |
          -d afterok:7001           | {} | --dependency=afterok:7001
          --signal=B:USR1@60        | {} | --signal=B:USR1@60
          """)
  void submitPutsEachOptionWhereTheOperatorTakesIt(String words, String fields, String directive) {
    ObjectNode spec = submitted(words);
    assertThat(spec.remove("script").get("inline").asText())
        .isEqualTo(
            "#!/bin/sh\n#SBATCH -N1\n"
                + (directive == null ? "" : "#SBATCH " + directive + "\n")
                + "true\n");
    assertThat(spec).isEqualTo(yaml(fields));
  }

  @Test
  void namesAndJobIdsDoNotMixInOneDependency() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> submitted("-d afterok:a:7001"))
        .withMessageContaining("no job ids");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          export HF_TOKEN=made-up-value                | true
          WANDB_API_KEY="0123456789abcdef"             | true
          git clone https://me:made-up@example.org/x   | true
          hf login --token made-up-value               | true
          echo hf_aaaaaaaaaaaaaaaaaaaaaaaa             | true
          export HF_TOKEN=$(cat ~/.token)              | false
          export HF_TOKEN="$MY_TOKEN"                  | false
          train --max-tokens=20480000 --tokenizer=gpt2-large | false
          export OPENAI=sk-proj-aaaaAAAA0000aaaaAAAA00_b-c | true
          srun --job-name=hf_fern_base_model_n16 | false
          cd /data/hf_datasets_cache_2024/sk-learn-baseline-run-07 | false
          train --pad_token=PADDING_A --eos-token="</s></s></s>" | false
          export HF_TOKEN=your_token_here              | false
          export WANDB_API_KEY=<paste-it-here>         | false
          login(token=os.environ["HF_TOKEN"])          | false
          """)
  void tokensAreWarnedOfWithoutBeingQuoted(String line, boolean warned) {
    assertThat(Tokens.warnings("#!/bin/sh\n" + line))
        .hasSize(warned ? 1 : 0)
        .allMatch(warning -> warning.startsWith("line 2: ") && !warning.contains("made-up"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --export=ALL,COLOUR              | COLOUR |
          --export=COLOUR --export=NONE    |        |
          --export=PATH,A=1,B="x,COLOUR,z" |        |
          --export=ALL,SHADE               |        | SHADE is not set here
          """)
  void aBareNameInExportTakesItsValueFromThisMachineAndKeepsItOutOfTheManifest(
      String words, String name, String warning) {
    ObjectNode spec = Documents.object();
    Map<String, String> here = Map.of("COLOUR", "teal, dark", "PATH", "/opt/mac");

    List<String> warnings =
        Exports.carry(
            SbatchOptions.parse(List.of(words.split(" "))), here, spec, new StoredValues());

    assertThat(StoredValues.names(spec)).isEqualTo(name == null ? List.of() : List.of(name));
    assertThat(spec.toString()).doesNotContain("teal", "/opt/mac");
    assertThat(warnings).hasSize(warning == null ? 0 : 1).allMatch(text -> text.contains(warning));
  }

  @Test
  void aTypedExportThatLooksSecretIsStoredAndTheOthersStay() {
    String words = "--export=ALL,LR=0.1,API_KEY=made-up-12345,my.token=made-up-6789";
    ObjectNode spec = submitted(words);

    Exports.carry(SbatchOptions.parse(List.of(words)), Map.of(), spec, new StoredValues());

    assertThat(StoredValues.names(spec)).containsExactly("API_KEY", "my.token");
    assertThat(spec.toString()).contains("--export=ALL,LR=0.1,API_KEY").doesNotContain("made-up");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --export=ALL,API_KEY=made-up-1$5,LR=0.1 | --export=ALL,API_KEY,LR=0.1 | made-up-1$5
          --export "API_KEY=made-up-15" -N2 # why | --export "API_KEY" -N2 # why | made-up-15
          --export=API_KEY='made-up-15 b'         | --export=API_KEY            | made-up-15 b
          --export=ALL,LR=0.1,PAD_TOKEN=made-up-1 | --export=ALL,LR=0.1,PAD_TOKEN=made-up-1 |
          """)
  void aHeaderKeepsOnlyTheNameOfAnExportThatLooksSecret(String typed, String sent, String value) {
    String text = "#!/bin/sh\r\n#SBATCH %s\r\ntrue\r\n";

    Map<String, String> secrets =
        Exports.secrets(BatchScript.parse(text.formatted(typed)).components().get(0));

    assertThat(secrets).isEqualTo(value == null ? Map.of() : Map.of("API_KEY", value));
    assertThat(Exports.withoutValues(secrets, text.formatted(typed)))
        .isEqualTo(text.formatted(sent));
  }

  private static ObjectNode submitted(String words) {
    BatchScript script = BatchScript.parse("#!/bin/sh\n#SBATCH -N1\ntrue\n");
    return ScriptManifest.submitted(
            SbatchOptions.parse(List.of(words.split(" "))), script, "a.sh", List.of())
        .withObjectProperty("spec");
  }

  private static JsonNode yaml(String text) {
    return Documents.readYaml(text, "test").get(0);
  }
}
