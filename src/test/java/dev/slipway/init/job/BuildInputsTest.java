package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildInputsTest {
  @TempDir Path source;
  @TempDir Path elsewhere;

  @BeforeEach
  void fill() throws IOException {
    for (String name :
        List.of("requirements.txt", "train.py", "wheels/a.whl", "lib/deep/b.c", ".hidden.txt")) {
      Files.createDirectories(source.resolve(name).getParent());
      Files.writeString(source.resolve(name), name);
    }
    Files.writeString(elsewhere.resolve("c.whl"), "c");
    Files.createSymbolicLink(source.resolve("synced"), elsewhere);
  }

  private String digest(String... recipe) throws IOException {
    return BuildInputs.find(source, List.of("*.txt")).digest(List.of(recipe));
  }

  @ParameterizedTest
  @CsvSource({
    "*.txt, requirements.txt",
    "./wheels/, wheels/a.whl",
    "lib/**/*.c, lib/deep/b.c",
    "**/*.whl, wheels/a.whl",
    "synced, synced/c.whl",
    "synced/*, synced/c.whl"
  })
  void aGlobFindsFilesAndFoldersAndFollowsOnlyALinkThatItNames(String glob, String name)
      throws IOException {
    assertThat(BuildInputs.find(source, List.of(glob)).names()).containsExactly(name);
  }

  @Test
  void aGlobThatMatchesNothingIsNamed() {
    assertThatThrownBy(() -> BuildInputs.find(source, List.of("*.txt", "uv.lock")))
        .hasMessageContaining("matches uv.lock");
  }

  @Test
  void theDigestFollowsTheInputsAndTheRecipeAndNothingElse() throws IOException {
    String before = digest("a", "b");
    Files.writeString(source.resolve("train.py"), "edited");
    assertThat(digest("a", "b")).isEqualTo(before).isNotEqualTo(digest("ab", ""));
    BuildInputs copy = BuildInputs.find(source, List.of("*.txt")).copyTo(elsewhere.resolve("in"));
    assertThat(elsewhere.resolve("in").toFile().list()).containsExactly("requirements.txt");
    assertThat(copy.digest(List.of("a", "b"))).isEqualTo(before);
    Files.writeString(source.resolve("requirements.txt"), "edited");
    assertThat(digest("a", "b")).isNotEqualTo(before);
  }
}
