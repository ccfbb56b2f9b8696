package dev.slipway;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The pages that people read. */
public final class Manual {
  private Manual() {}

  public static List<Path> pages() {
    return Stream.concat(
            Stream.of(Path.of("README.md"), Path.of("CONTRIBUTING.md")), files("docs").stream())
        .toList();
  }

  /** The text of each YAML block of a page that is a whole resource. */
  public static List<String> manifests(Path page) {
    return find(page, "(?s)```yaml\n(apiVersion:.*?)```");
  }

  /** The first group of each match. */
  public static List<String> find(Path page, String pattern) {
    return Pattern.compile(pattern).matcher(read(page)).results().map(m -> m.group(1)).toList();
  }

  static List<Path> files(String directory) {
    try (Stream<Path> files = Files.walk(Path.of(directory))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
