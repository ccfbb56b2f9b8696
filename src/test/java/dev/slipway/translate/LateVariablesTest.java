package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.api.Manifests;
import dev.slipway.api.Matrix;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.run.JobDirectory;
import dev.slipway.shell.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LateVariablesTest {
  @TempDir Path state;

  private static SlurmJobSpec spec(String fields) {
    return Manifests.job("{command: [a], " + fields + "}").getSpec();
  }

  /** What bash finds for an element: the entries, or else the reason that it gives. */
  private List<String> found(SlurmJobSpec spec, int element) throws IOException {
    String script =
        LateVariables.function(spec, job -> new JobDirectory(state.toString(), job))
            + Shell.script("shell/expand.sh")
            + Shell.script("batch/variables.sh")
            + """
            export HOME=/home/ada SCRATCH='/scratch/a b'
            element=$0
            find_variables || { printf %s "$start_error" && exit; }
            printf '%s\\0' "${slipway_found[@]}" "${slipway_expanded[@]}"
            """;
    Process bash =
        new ProcessBuilder("bash", "-c", script, String.valueOf(element))
            .redirectErrorStream(true)
            .start();
    return List.of(new String(bash.getInputStream().readAllBytes(), UTF_8).split("\0"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SEED: [a, b, c], LR: [x, z] | 0 | {LR=x, SEED=a}
      SEED: [a, b, c], LR: [x, z] | 1 | {LR=x, SEED=b}
      SEED: [a, b, c], LR: [x, z] | 3 | {LR=z, SEED=a}
      SEED: [a, b, c], LR: [x, z] | 5 | {LR=z, SEED=c}
      SEED: [a, b, c], LR: [x, z] | 6 | {}
      SEED: [a, b, c], lr: [x, z] | 1 | {lr=x, SEED=b}
      """)
  void elementsCountFromZeroWithTheLastNameChangingFastest(
      String matrix, int index, String variables) {
    assertThat(spec("array: {matrix: {" + matrix + "}}").array().sweep().variables(index))
        .hasToString(variables);
  }

  @Test
  void theBatchScriptGivesEachElementTheSameVariablesAsThePluginShows() throws IOException {
    SlurmJobSpec spec =
        spec("array: {matrix: {element: ['', \"it's\\n$(id) *\"], B: ['-n', é, '~'], C: [one]}}");
    Matrix matrix = spec.array().sweep();

    assertThat(spec.array().selectedIndices()).isEqualTo("0-5");
    for (int index = 0; index < matrix.size(); index++) {
      assertThat(found(spec, index))
          .isEqualTo(matrix.variables(index).entrySet().stream().map(Object::toString).toList());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      env: [{name: A, value: $SCRATCH/hf, expand: true}]                        | A=/scratch/a b/hf
      env: [{name: A, value: '~/$(id)/${SCRATCH}x', expand: true}]              | A=/home/ada/$(id)//scratch/a bx
      env: [{name: A, value: $SCRATCH, expand: true}, {name: A, value: plain}]  | ``
      env: [{name: A, value: $NOWHERE/x, expand: true}]                         | the variable A: $NOWHERE/x names $NOWHERE, which is not set on the cluster
      env: [{name: A, value: run-$LR, expand: true}], array: {matrix: {LR: [x]}} | LR=x;A=run-x
      dependsOn: [{name: new, directoryVariable: D}, {name: other}]             | D=/data/new
      dependsOn: [{name: old, directoryVariable: D}]                            | D=/data/old
      dependsOn: [{name: unstarted, directoryVariable: D}]                      | D cannot be set: SlurmJob "unstarted" has no working directory here; it never started, or ran on another cluster
      """)
  void valuesExpandAndDirectoriesAreFoundWhenTheJobStarts(String fields, String expected)
      throws IOException {
    Files.createSymbolicLink(
        Files.createDirectories(state.resolve("records/new")).resolve("workdir"),
        Path.of("/data/new"));
    Files.createSymbolicLink(
        Files.createDirectories(state.resolve("jobs/old/.slipway")).resolve("workdir"),
        Path.of("/data/old"));

    assertThat(String.join(";", found(spec(fields), 0))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      array: {matrix: {LR: []}}                                    | spec.array.matrix.LR: the list is empty
      array: {matrix: {learning-rate: [a]}}                        | "learning-rate" is not a variable's name
      array: {matrix: {RANK: ["8"]}}                               | RANK is set for every task already
      array: {matrix: {SLURM_JOB_ID: ["8"]}}                       | SLURM_JOB_ID is set for every task already
      array: {matrix: {A: ["a\\0"]}}                                | NUL
      array: {matrix: {A: [a, b]}, indices: 1-2}                   | there is no element 2, since the matrix counts from 0 to 1
      array: {matrix: {A: [MANY], B: [MANY]}}                      | limit of 50,000 combinations
      array: {matrix: {A: [MANY], B: [MANY], C: [MANY], D: [MANY]}} | limit of 50,000 combinations
      array: {matrix: {A: [a]}}, env: [{name: A, value: b}]        | A is also set by spec.env
      dependsOn: [{name: a, directoryVariable: D}, {name: b, directoryVariable: D}] | of b: D is also set by the directoryVariable of a
      """)
  void whatCannotBeAnElementsVariableIsRefusedByName(String fields, String why) {
    assertThatThrownBy(() -> Validation.check(spec(fields.replace("MANY", "x,".repeat(256)))))
        .isInstanceOf(InvalidJob.class)
        .hasMessageContaining(why);
  }
}
