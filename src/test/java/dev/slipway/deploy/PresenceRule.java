package dev.slipway.deploy;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Evaluates a CEL rule that only asks which fields are there. Whether one such rule follows from
 * another can be decided, by trying every set of their fields.
 */
final class PresenceRule {
  private static final Pattern TOKEN = Pattern.compile("has\\(self\\.([\\w.]+)\\)|\\|\\||&&|[!()]");

  // In this order CEL's "or" is the greater of two values, and its "and" the lesser.
  private static final int FALSE = 0;
  private static final int ERROR = 1;
  private static final int TRUE = 2;

  private final Deque<String> tokens;
  private final Set<String> present;

  private PresenceRule(String rule, Set<String> present) {
    tokens = new ArrayDeque<>(TOKEN.matcher(rule).results().map(MatchResult::group).toList());
    this.present = present;
  }

  /** Whether both are such rules, and every object that meets the old one meets the new one. */
  static boolean follows(String rule, String old) {
    String both = rule + old;
    if (!TOKEN.matcher(both).replaceAll("").isBlank()) {
      return false;
    }
    Set<String> named = new HashSet<>();
    for (MatchResult token : TOKEN.matcher(both).results().toList()) {
      for (String path = token.group(1); path != null; path = parent(path)) {
        named.add(path);
      }
    }
    List<String> fields = List.copyOf(named);
    return IntStream.range(0, 1 << fields.size())
        .mapToObj(bits -> chosen(fields, bits))
        .allMatch(present -> !holds(old, present) || holds(rule, present));
  }

  private static Set<String> chosen(List<String> fields, int bits) {
    Set<String> chosen = new HashSet<>(fields);
    chosen.removeIf(field -> (bits >> fields.indexOf(field) & 1) == 0);
    return chosen;
  }

  private static boolean holds(String rule, Set<String> present) {
    return new PresenceRule(rule, present).or() == TRUE;
  }

  private static String parent(String path) {
    return path.contains(".") ? path.substring(0, path.lastIndexOf('.')) : null;
  }

  private int or() {
    int first = and();
    return take("||") ? Math.max(first, or()) : first;
  }

  private int and() {
    int first = operand();
    return take("&&") ? Math.min(first, and()) : first;
  }

  private int operand() {
    if (take("!")) {
      return TRUE - operand();
    }
    if (take("(")) {
      int inner = or();
      take(")");
      return inner;
    }
    return has(TOKEN.matcher(tokens.remove()).replaceFirst("$1"));
  }

  private int has(String path) {
    if (parent(path) != null && has(parent(path)) != TRUE) {
      return ERROR;
    }
    return present.contains(path) ? TRUE : FALSE;
  }

  private boolean take(String token) {
    return token.equals(tokens.peek()) && tokens.remove(token);
  }
}
