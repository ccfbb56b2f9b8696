package dev.slipway.init.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.init.input.Options;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageTest {
  @TempDir Path root;

  private Options options(String config, String... more) throws IOException {
    List<String> words = new ArrayList<>(List.of("--sysroot", root.toString()));
    if (config != null) {
      words.add("--image-config=" + Files.writeString(root.resolve("config"), config));
    }
    words.addAll(List.of(more));
    return new Options(words, "/");
  }

  private void add(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"config": {"Entrypoint": ["e", "f"], "Cmd": ["c"]}} |   | e f c
      {"config": {"Entrypoint": ["e"], "Cmd": ["c"]}}      | a | e a
      {"config": {"Entrypoint": null, "Cmd": ["c"]}}       | a | a
      {"config": {"Entrypoint": [""], "Cmd": ["c"]}}       |   | c
      {"Entrypoint": ["e"]}                                |   | e
      """)
  void argumentsTakeThePlaceOfTheCommandAsInAPod(String config, String argument, String words)
      throws IOException {
    assertThat(Image.command(options(config), Stream.ofNullable(argument).toList()))
        .containsExactly(words.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"/usr, ., /usr", "/usr, bin, /usr/bin", "/usr, /etc, /etc", "'', ., /"})
  void theDirectoryStartsFromTheImages(String workdir, String given, String directory)
      throws IOException {
    Options options = options("{\"WorkingDir\": \"" + workdir + "\"}", "--image-workdir", given);
    assertThat(Image.directory(options).getPath()).isEqualTo(directory);
  }

  @Test
  void whatTheImageLacksIsNamed() throws IOException {
    Options options = options(null, "--image-workdir", "/no/such");
    assertThatThrownBy(() -> Image.command(options, List.of()))
        .hasMessageContaining("names no entry point");
    assertThatThrownBy(() -> Image.directory(options))
        .hasMessageContaining("/no/such is not in the image");
  }

  @Test
  void aDefinitionFilesRunscriptOutranksTheEntryPointOfItsBase() throws IOException {
    add(".singularity.d/runscript", "#!/bin/sh\nexec mine");
    assertThat(Image.command(options("{\"Cmd\": [\"base\"]}"), List.of("a")))
        .containsExactly("/.singularity.d/runscript", "a");
  }

  @Test
  void enrootsScriptGivesTheDirectoryAndRunsWithoutGoingThere() throws IOException {
    add("etc/rc", "# label\ncd \"/usr\" && unset OLDPWD || exit 1\nexec echo \"$PWD\" \"$@\"\n");
    Options options = options(null, "--image-workdir", ".");

    assertThat(Image.directory(options).getPath()).isEqualTo("/usr");
    Process run =
        new ProcessBuilder(Image.command(options, List.of("a")))
            .directory(new File("/etc"))
            .start();
    assertThat(run.getInputStream()).hasContent("/etc a\n");
  }
}
