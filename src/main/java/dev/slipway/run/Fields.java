package dev.slipway.run;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} lines in which a job's directory keeps its records. */
public record Fields(Map<String, String> values) {

  /** Later lines win, so a record is amended by appending to it. */
  public static Fields parse(String text) {
    Map<String, String> values = new HashMap<>();
    for (String line : text.split("\n", -1)) {
      int equals = line.indexOf('=');
      if (equals > 0) {
        values.put(line.substring(0, equals), line.substring(equals + 1));
      }
    }
    return new Fields(values);
  }

  /** The value, or null if it is missing or empty. */
  public @Nullable String text(String name) {
    String value = values.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  public @Nullable Integer number(String name) {
    String value = digits(name, 9);
    return value == null ? null : Integer.valueOf(value);
  }

  /** Each field as a number, where anything else counts as 1. */
  public Map<String, Integer> numbers() {
    Map<String, Integer> numbers = new HashMap<>();
    for (String name : values.keySet()) {
      numbers.put(name, requireNonNullElse(number(name), 1));
    }
    return numbers;
  }

  public Fields only(String... names) {
    Map<String, String> kept = new HashMap<>(values);
    kept.keySet().retainAll(List.of(names));
    return new Fields(new HashMap<>(kept));
  }

  /** A value in seconds since 1970. */
  public @Nullable Instant time(String name) {
    String value = digits(name, 11);
    return value == null ? null : Instant.ofEpochSecond(Long.parseLong(value));
  }

  private @Nullable String digits(String name, int most) {
    String value = text(name);
    boolean valid = value != null && value.length() <= most;
    for (int i = 0; value != null && valid && i < value.length(); i++) {
      valid = value.charAt(i) >= '0' && value.charAt(i) <= '9';
    }
    return valid ? value : null;
  }
}
