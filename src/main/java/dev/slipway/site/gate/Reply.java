package dev.slipway.site.gate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one call said: names and values. */
record Reply(Map<String, String> values) {
  /** For the replies to one request together. A queue of 100,000 jobs takes about 25 MB. */
  static final int MOST_BYTES = 32 << 20;

  private static final int LONGEST_NAME = 32;

  static List<Reply> read(GateChannel channel, int count) throws IOException {
    List<Reply> replies = new ArrayList<>();
    Map<String, String> values = new HashMap<>();
    int left = MOST_BYTES;
    while (replies.size() < count) {
      String name = channel.readWord(LONGEST_NAME);
      String value = channel.readWord(left);
      left -= LONGEST_NAME + value.length();
      if (name.equals("end")) {
        replies.add(new Reply(values));
        values = new HashMap<>();
      } else {
        values.putIfAbsent(name, value);
      }
    }
    return replies;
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
