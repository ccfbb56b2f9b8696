package dev.slipway.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A program that was compiled against the released {@code dev.slipway.api}. */
class ApiCompatibilityTest {
  private static final Path RELEASED = Path.of("src/test/resources/released/api.txt");

  @Test
  void allThatItCouldLinkToIsStillThere() throws IOException, IllegalAccessException {
    Set<String> current = Signatures.of("dev.slipway.api");
    if (Boolean.getBoolean("capture")) {
      Files.write(RELEASED, current);
    }

    List<String> gone = new ArrayList<>(Files.readAllLines(RELEASED));
    assertThat(gone).isNotEmpty();
    gone.removeAll(current);
    assertThat(gone)
        .as("released signatures that are gone; a record that grows keeps its old constructor")
        .isEmpty();
  }

  /** The released classes and the released plugin both fail on a phase that they do not know. */
  @Test
  void thereIsNoPhaseThatItDoesNotKnow() throws IOException {
    String released = Files.readString(RELEASED);

    assertThat(Phase.values())
        .allSatisfy(phase -> assertThat(released).contains("api.Phase." + phase + ":"));
  }
}
