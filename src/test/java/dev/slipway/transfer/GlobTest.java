package dev.slipway.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource({
    "out/*.json, out/, a.json, true, true",
    "out/*.json, out/, sub/a.json, false, false",
    "out/*.json, out/, .hidden.json, false, false",
    "./out/.*, out/, .hidden, true, true",
    "**/*.pt, '', a.pt, true, true",
    "**/*.pt, '', x/y/a.pt, true, true",
    "**/*.pt, '', .git/a.pt, false, false",
    "out/**, out/, x/y, true, true",
    "run-?/log, '', run-é/log, true, true",
    "run-[0-3x], '', run-2/deep/file, false, true",
    "run-[!0-3], '', run-2, false, false",
    "/a/b[, /a/, b[, true, true",
    "out, '', out/a, false, true",
    "out, '', output, false, false",
    "*a*a*a*a*a*a*a*a*a*a*b, '', aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, false, false"
  })
  void pathsMatchAsInAShell(
      String text, String folder, String path, boolean matches, boolean covers) {
    Glob glob = Glob.parse(text);
    assertThat(glob.folder()).isEqualTo(folder);
    assertThat(glob.matches(path)).isEqualTo(matches);
    assertThat(glob.covers(path)).isEqualTo(covers);
  }
}
