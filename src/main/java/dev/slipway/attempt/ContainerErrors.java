package dev.slipway.attempt;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds in a job's log why its container did not start. No task is there to report it. */
final class ContainerErrors {
  private static final int LONGEST = 500;
  private static final String PYXIS = "error: pyxis: ";

  /** How Apptainer, Podman and Charliecloud begin their last words. */
  private static final List<String> FATAL = List.of("FATAL: ", "Error: ", "ch-run[");

  private ContainerErrors() {}

  /** The runtime's own words, or null if it said none. Pyxis says what failed, and quotes why. */
  static @Nullable String in(JobLog log) {
    String what = null;
    String why = null;
    for (String line : log.text().split("\n", -1)) {
      int pyxis = line.indexOf(PYXIS);
      String words = pyxis < 0 ? line : line.substring(pyxis + PYXIS.length());
      if (pyxis >= 0 && words.startsWith(" ")) {
        why = words.strip();
      } else if (pyxis >= 0 && what == null) {
        what = words;
      }
      for (String start : FATAL) {
        what = line.startsWith(start) ? line : what;
      }
    }
    if (what == null) {
      return null;
    }
    String said = why == null ? what : what + "; " + why;
    return "the container could not start: " + said.substring(0, Math.min(said.length(), LONGEST));
  }
}
