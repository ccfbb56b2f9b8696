package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.Manual;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TutorialIT {
  private static final Path PAGE = Path.of("docs/tutorial.md");

  /** Runs the tutorial in a shell that this command line starts. */
  static void follow(String... bash) {
    String commands = String.join("", Manual.find(PAGE, "(?s)```bash\n(.*?)```"));
    String script = "set -e\n" + commands + "rm -r \"$PWD\"\n";

    String printed =
        Sandbox.run(Stream.concat(Stream.of(bash), Stream.of("-c", script)).toArray(String[]::new))
            .ok();

    assertThat(String.join("", Manual.find(PAGE, "(?s)```text\n(.*?)```")).lines())
        .isNotEmpty()
        .allSatisfy(line -> assertThat(printed).contains(line));
  }

  @Test
  void itsCommandsPrintWhatItShows() {
    follow("bash");
  }
}
