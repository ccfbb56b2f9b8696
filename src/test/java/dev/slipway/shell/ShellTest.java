package dev.slipway.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShellTest {
  @TempDir Path scratch;

  private String bash(String script) throws IOException {
    Path file = Files.writeString(scratch.resolve("script"), script);
    return new String(
        new ProcessBuilder("bash", file.toString())
            .redirectErrorStream(true)
            .start()
            .getInputStream()
            .readAllBytes(),
        UTF_8);
  }

  @Test
  void bashReadsAnyQuotedTextBackUnchanged() throws IOException {
    Random random = new Random(1);
    int[] alphabet = "ab=~#!'\"\\$`(){}[]*?;&|<> \t\r\n\1\177%é日🚀07-".codePoints().toArray();
    List<String> texts =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(8), 0, alphabet.length)
                        .mapToObj(i -> Character.toString(alphabet[i]))
                        .collect(joining()))
            .limit(5000)
            .toList();

    String script = "printf '%s\\0' " + Shell.words(texts);

    assertThat(script).doesNotContain("\r", "\n");
    assertThat(bash(script)).isEqualTo(texts.stream().collect(joining("\0", "", "\0")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '\u0000',
      textBlock =
          """
      ~                   | /home/me
      ~/a b               | /home/me/a b
      $SCRATCH/run        | /s $X&/run
      ${SCRATCH}x/$HOME   | /s $X&x//home/me
      a~/$/$1/$(id)/`id`* | a~/$/$1/$(id)/`id`*
      $UNSET/x            | failed: $UNSET/x names $UNSET, which is not set on the cluster
      """)
  void aPathExpandsItsTildeAndVariablesAndNothingElse(String path, String expanded)
      throws IOException {
    String script =
        "export HOME=/home/me SCRATCH='/s $X&'\n"
            + Shell.script("shell/expand.sh")
            + "expand_path "
            + Shell.quote(path)
            + " || printf 'failed: '; printf %s \"$expanded\"";

    assertThat(bash(script)).isEqualTo(expanded);
  }

  @Test
  void oneOfManyRacersWinsTheStartClaimAndMayEnterAgain() throws IOException {
    String race =
        "for id in {1..40}; do claim_start . $id && echo $id & done; wait; claim_start . $(<start) && cat start; ls | grep -c start";

    List<String> lines =
        bash("cd " + Shell.quote(scratch.toString()) + "\n" + Shell.script("shell/claim.sh") + race)
            .lines()
            .toList();

    assertThat(lines).containsExactly(lines.get(0), lines.get(0), "1");
  }
}
