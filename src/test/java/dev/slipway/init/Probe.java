package dev.slipway.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** src/test/c/probe.c, and what its output must be like after a hand-off. */
public final class Probe {
  private static String path;

  private Probe() {}

  /** The compiled program, in target/. */
  public static synchronized String path() {
    if (path == null) {
      String output = Path.of("target/probe").toAbsolutePath().toString();
      try {
        assertThat(
                new ProcessBuilder("gcc", "-static", "-o", output, "src/test/c/probe.c")
                    .inheritIO()
                    .start()
                    .onExit()
                    .join()
                    .exitValue())
            .isZero();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      path = output;
    }
    return path;
  }

  /** The two outputs of {@code probe odd ... probe show} differ only in the init's variables. */
  public static void assertSameState(String direct, String throughInit) {
    assertThat(direct)
        .contains(
            "descriptor 77",
            "blocked 10",
            "ignored 17",
            "argument caf\\xc3\\xa9 \\xff\\xfe",
            "limit 7 333");
    assertThat(throughInit).contains("variable RANK=0");
    String derived =
        "variable (\\w*(RANK|SIZE|_THREADS|MASTER_ADDR|MASTER_PORT)|PET_NNODES|(JAX|SLIPWAY|CUDA)_\\w*)=.*";
    assertThat(
            throughInit.lines().filter(line -> !line.startsWith("pid ") && !line.matches(derived)))
        .containsExactlyElementsOf(
            direct.lines().filter(line -> !line.startsWith("pid ")).toList());
  }

  /** The process id on the line "pid WHICH". */
  public static String pid(String output, String which) {
    return output
        .lines()
        .filter(line -> line.startsWith("pid " + which))
        .findFirst()
        .orElseThrow()
        .replaceAll("\\D", "");
  }
}
