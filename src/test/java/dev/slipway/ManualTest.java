package dev.slipway;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
  @ParameterizedTest
  @MethodSource("dev.slipway.Manual#pages")
  void everyLinkLeadsToAFileAndAHeading(Path page) {
    for (String link : Manual.find(page, "]\\(([^):]+)\\)")) {
      String[] parts = link.split("#");
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(target).exists();
      if (parts.length > 1) {
        assertThat(anchors(target)).as(link).contains(parts[1]);
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() {
    assertThat(Manual.read(Path.of("README.md")))
        .contains(Manual.files("docs").stream().map(page -> "(" + page + ")").toList());
  }

  @Test
  void everyExampleIsRunOnTheSandbox() {
    String runners =
        Stream.concat(
                Manual.files("src/test/java/dev/slipway/e2e").stream(),
                Stream.of(Path.of("deploy/sandbox/lib/demo.sh")))
            .map(Manual::read)
            .collect(joining());
    assertThat(Manual.files("examples"))
        .map(file -> Path.of("examples").relativize(file).toString())
        .allMatch(
            name ->
                runners.contains("examples/" + name)
                    || runners.contains("example(\"" + name)
                    || runners.contains("logsOf(\"" + name.replace(".yaml", "\"")));
  }

  private static List<String> anchors(Path page) {
    return Manual.find(page, "(?m)^#+ (.*)").stream()
        .map(
            title -> title.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9 -]", "").replace(' ', '-'))
        .toList();
  }
}
