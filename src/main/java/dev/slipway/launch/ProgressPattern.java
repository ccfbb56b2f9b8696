package dev.slipway.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;

/** {@code watchdog.pattern}. RE2 takes time in proportion to the text and to the pattern's size. */
public final class ProgressPattern {
  private static final int LARGEST = 10_000;
  private static final int MOST_BYTES = 16 << 20;

  /** Bytes times size. A search that takes this many steps ends within a few seconds. */
  private static final int MOST_STEPS = 128 << 20;

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\{([0-9]{1,4})(?:,([0-9]{0,4}))?\\}|\\\\Q.*?\\\\E|\\\\[xpP]\\{[^}]*\\}|\\\\.|\\[\\^?\\]?(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^]])*\\]|.");

  private final Pattern pattern;

  /** Throws IllegalArgumentException if it is no regular expression, or too large. */
  public ProgressPattern(String text) {
    if (size(text) > LARGEST) {
      throw new IllegalArgumentException(
          "with its repeats written out, it is longer than the limit of " + LARGEST + " parts");
    }
    try {
      pattern = Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "it is no RE2 regular expression: " + e.getDescription() + ": " + e.getPattern(), e);
    }
  }

  /** How much of a task's latest output may be searched. */
  public int reach() {
    return Math.min(MOST_BYTES, MOST_STEPS / pattern.programSize());
  }

  /** The position after the last line that matches and ends past {@code from}, or 0. */
  public int endOfLastMatch(byte[] output, int from) {
    for (int end = lineEndBefore(output, output.length); end >= from; ) {
      int start = lineEndBefore(output, end) + 1;
      if (pattern.matcher(new String(output, start, end - start, UTF_8)).find()) {
        return end + 1;
      }
      end = start - 1;
    }
    return 0;
  }

  private static int lineEndBefore(byte[] output, int position) {
    int at = position - 1;
    while (at >= 0 && output[at] != '\n' && output[at] != '\r') {
      at--;
    }
    return at;
  }

  /** RE2/J writes every counted repeat out, and nested ones would fill the heap. */
  private static long size(String text) {
    Deque<Long> enclosing = new ArrayDeque<>();
    long size = 0;
    long last = 0;
    for (com.google.re2j.Matcher token = TOKEN.matcher(text); token.find() && size <= LARGEST; ) {
      if (token.group().equals("(")) {
        enclosing.push(size);
      } else if (token.group().equals(")") && !enclosing.isEmpty()) {
        last = size - enclosing.pop() + 1;
        size++;
      } else if (token.group(1) != null) {
        String most = requireNonNullElse(token.group(2), "");
        long times = Math.max(1, Long.parseLong(most.isEmpty() ? token.group(1) : most));
        size += last * (times - 1);
        last *= times;
      } else {
        last = token.group().startsWith("\\Q") ? token.group().length() : 1;
        size += last;
      }
    }
    return size;
  }
}
