package dev.slipway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built plugin, with no cluster. */
class LauncherIT {
  private static final Path BUILT = Path.of("target/kubectl-slurm").toAbsolutePath();

  @TempDir Path folder;

  private record Result(int exitCode, String stdout, String stderr) {}

  @Test
  void aMovedCopyImportsThroughALinkInAnyLocale() throws Exception {
    Files.writeString(
        folder.resolve("a.sh"),
        "#!/bin/sh\r\n#SBATCH -N2\r\nexport HF_TOKEN=made-up-value\r\n#SBATCH -t 5\r\n");
    String line =
        "cp -R \"$0\" 'with space' && ln -s 'with space/bin/kubectl-slurm' link && LC_ALL=C ./link import a.sh \"$(printf '\\303\\251')\"";
    Result result = run("sh", "-c", line, BUILT.toString());
    assertThat(result.stdout())
        .contains("  nodes: 2\n", "- \"é\"\n", "inline: |\n      #!/bin/sh\n");
    assertThat(result.stderr().lines())
        .map(warning -> warning.substring(0, 21))
        .containsExactly("Warning: a.sh: line 1", "Warning: a.sh: line 4", "Warning: a.sh: line 3");
    assertThat(result.exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lgos a                    | unknown command "lgos"
          logs                      | Missing required parameter
          wait a -l b=c             | not both
          logs a --rank one         | is not an int
          logs a/b/c                | is not a SlurmJob's name
          logs a                    | no server is configured
          logs a --kubeconfig gone  | no such file
          import .                  | is a directory
          submit --ntask 2 a.sh     | is ambiguous
          submit -t soon --wrap=a   | time limit "soon"
          wait a --timeout 1x       | is not a duration
          cp here there             | one side must be on the cluster
          port-forward a 99999      | is not a port
          """)
  void mistakesGetOneLine(String words, String message) throws Exception {
    Result result = plugin(words.split(" "));
    assertThat(result.stderr()).hasLineCount(1).startsWith("error: ").contains(message);
    assertThat(result.exitCode()).isEqualTo(1);
  }

  @Test
  void everyCommandHasHelpWithAnExample() throws Exception {
    assertThat(plugin("--help").stdout())
        .contains(KubectlSlurm.COMMANDS.keySet())
        .doesNotContain("\033");
    assertThat(plugin("submit", "--help").stdout()).contains("Examples:");
    for (String name : KubectlSlurm.COMMANDS.keySet()) {
      assertThat(KubectlSlurm.parser(name).getUsageMessage())
          .containsPattern("Examples:\n.*kubectl slurm " + name);
    }
  }

  private Result plugin(String... arguments) throws Exception {
    return run(
        Stream.concat(Stream.of(BUILT + "/bin/kubectl-slurm"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private Result run(String... command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("KUBE"));
    builder.environment().put("HOME", folder.toString());
    Process process = builder.start();
    String stdout = new String(process.getInputStream().readAllBytes(), UTF_8);
    String stderr = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), stdout, stderr);
  }
}
