package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.Manual;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TutorialIT {
  private static String blocks(String language) {
    return String.join(
        "", Manual.find(Path.of("docs/tutorial.md"), "(?s)```" + language + "\n(.*?)```"));
  }

  @Test
  void itsCommandsPrintWhatItShows() {
    String printed = Sandbox.run("bash", "-ec", blocks("bash") + "rm -r \"$PWD\"").ok();

    assertThat(blocks("text").lines())
        .isNotEmpty()
        .allSatisfy(line -> assertThat(printed).contains(line));
  }
}
