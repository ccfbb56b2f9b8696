package dev.slipway.cli.manifest;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Splits a sweep's values at commas, but for those inside brackets or quotes, as Hydra does. */
final class SweepValues {
  private static final String OPENING = "([{'\"";
  private static final String CLOSING = ")]}'\"";

  private SweepValues() {}

  /** Each value keeps its brackets and quotes. */
  static List<String> split(String text) {
    List<String> values = new ArrayList<>();
    Deque<Character> awaited = new ArrayDeque<>();
    int start = 0;
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      char innermost = awaited.isEmpty() ? 0 : awaited.element();
      boolean quoted = innermost == '\'' || innermost == '"';
      if (next == innermost) {
        awaited.pop();
      } else if (!quoted && OPENING.indexOf(next) >= 0) {
        awaited.push(CLOSING.charAt(OPENING.indexOf(next)));
      } else if (next == ',' && awaited.isEmpty()) {
        values.add(text.substring(start, at));
        start = at + 1;
      }
    }
    if (!awaited.isEmpty()) {
      throw new IllegalArgumentException(
          "--sweep: %s lacks a closing %s; give such values in the manifest's array.matrix"
              .formatted(text, awaited.element()));
    }
    values.add(text.substring(start));
    return values;
  }
}
