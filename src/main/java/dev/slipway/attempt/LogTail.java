package dev.slipway.attempt;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The last lines of a failed attempt's log, as its status may show them. Text is bytes, one to a
 * char.
 */
public final class LogTail {
  /** So much of a log's end is looked at. */
  public static final int READ_BYTES = 1 << 16;

  private static final int LINES = 20;
  private static final int BYTES = 4096;

  private LogTail() {}

  /**
   * Leaves out the init's opening lines. Secrets are masked before the text is cut, so that no part
   * of one survives.
   */
  public static String of(String log, List<String> secrets) {
    String text = log.replace("\0", "");
    for (String secret : secrets) {
      text = secret.isEmpty() ? text : text.replace(secret, "***");
    }
    Deque<String> lines = new ArrayDeque<>();
    for (String line : text.replaceFirst("\n+\\z", "").split("\n", -1)) {
      if (!isOpening(line) && lines.add(line) && lines.size() > LINES) {
        lines.remove();
      }
    }
    String tail = String.join("\n", lines) + "\n";
    return tail.substring(Math.max(0, tail.length() - BYTES));
  }

  private static boolean isOpening(String line) {
    return line.startsWith("slipway-init: warning: ")
        || (line.startsWith("slipway-init: rank ") && line.matches("(?s)\\S+ rank [0-9]+ of .*"));
  }
}
