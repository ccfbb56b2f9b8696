package dev.slipway.transfer;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pattern of paths, as a shell reads it: {@code *}, {@code ?} and {@code [a-z]} within a name,
 * and {@code **} for any folders. None of them matches a leading dot.
 *
 * @param folder the leading names that hold no wildcard, each with its slash
 * @param names the rest
 */
public record Glob(String folder, List<String> names) {
  private static final Pattern WILDCARD = Pattern.compile("[*?]|\\[[!^]?+[^/][^]/]*]");

  public static boolean hasWildcard(String path) {
    return WILDCARD.matcher(path).find();
  }

  public static Glob parse(String text) {
    List<String> names =
        Arrays.stream(text.split("/", -1)).filter(name -> !name.matches("\\.?")).toList();
    StringBuilder folder = new StringBuilder(text.startsWith("/") ? "/" : "");
    int at = 0;
    while (at < names.size() - 1 && !hasWildcard(names.get(at))) {
      folder.append(names.get(at++)).append('/');
    }
    return new Glob(
        folder.toString(), names.isEmpty() ? List.of("**") : names.subList(at, names.size()));
  }

  /** Whether a path from the folder matches. */
  public boolean matches(String path) {
    return matches(path, false);
  }

  /** Whether a path from the folder matches, or lies in a folder that does. */
  public boolean covers(String path) {
    return matches(path, true);
  }

  /** A pattern for find's -path that lets through all that is covered, and little else. */
  public String forFind() {
    return WILDCARD
            .matcher(String.join("/", names).replace("**/", "*"))
            .replaceAll("*")
            .replaceAll("[\\[\\\\]", "?")
        + "*";
  }

  /**
   * Steps through the path's names with every position in the pattern that they may have reached.
   */
  private boolean matches(String path, boolean orInside) {
    BitSet reached = new BitSet();
    reached.set(0);
    for (String name : path.split("/", -1)) {
      BitSet next = new BitSet();
      for (int at = 0; at < names.size() && !name.isEmpty(); at++) {
        String pattern = names.get(at);
        boolean visible = !name.startsWith(".") || pattern.startsWith(".");
        if (reached.get(at) && pattern.equals("**")) {
          reached.set(at + 1);
          next.set(at, at + 2, visible || next.get(at));
        } else if (reached.get(at) && visible && matchesName(pattern, name)) {
          next.set(at + 1);
        }
      }
      reached = next;
      if (orInside && reached.get(names.size())) {
        return true;
      }
    }
    return reached.get(names.size());
  }

  /** Not a regular expression, whose backtracking a few stars would make endless. */
  private static boolean matchesName(String pattern, String name) {
    int[] points = name.codePoints().toArray();
    BitSet reached = new BitSet();
    reached.set(0);
    Matcher wildcard = WILDCARD.matcher(pattern);
    for (int at = 0; at < pattern.length() && !reached.isEmpty(); ) {
      boolean wild = wildcard.region(at, pattern.length()).lookingAt();
      String token = wild ? wildcard.group() : Character.toString(pattern.codePointAt(at));
      BitSet next = new BitSet();
      if (token.equals("*")) {
        next.set(reached.nextSetBit(0), points.length + 1);
      } else {
        reached.stream()
            .filter(i -> i < points.length && accepts(token, wild, points[i]))
            .forEach(i -> next.set(i + 1));
      }
      reached = next;
      at += token.length();
    }
    return reached.get(points.length);
  }

  private static boolean accepts(String token, boolean wild, int point) {
    if (!wild || token.equals("?")) {
      return wild || token.codePointAt(0) == point;
    }
    boolean negated = token.charAt(1) == '!' || token.charAt(1) == '^';
    int[] set = token.substring(negated ? 2 : 1, token.length() - 1).codePoints().toArray();
    for (int i = 0; i < set.length; i++) {
      int low = set[i];
      i += i + 2 < set.length && set[i + 1] == '-' ? 2 : 0;
      if (point >= low && point <= set[i]) {
        return !negated;
      }
    }
    return negated;
  }
}
