package dev.slipway.site;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one call said. */
record Reply(Map<String, String> values) {
  private static final String MARKER = "\n--slipway--\n";

  /** The replies to a request's calls, in order, or null if the output stops short. */
  static @Nullable List<Reply> parse(String output) {
    int start = output.indexOf(MARKER);
    if (start < 0) {
      return null;
    }
    String[] words = output.substring(start + MARKER.length()).split("\0", -1);
    List<Reply> replies = new ArrayList<>();
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i + 1 < words.length; i += 2) {
      switch (words[i]) {
        case "end" -> {
          return replies;
        }
        case "call" -> {
          values = new HashMap<>();
          replies.add(new Reply(values));
        }
        default -> values.put(words[i], words[i + 1]);
      }
    }
    return null;
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  /** The value as it was said, or "" if it was not. */
  String raw(String name) {
    return values.getOrDefault(name, "");
  }

  /** The value without surrounding white space, or null if that leaves nothing. */
  @Nullable String text(String name) {
    return raw(name).isBlank() ? null : raw(name).strip();
  }

  @Nullable String error() {
    return text("error");
  }
}
