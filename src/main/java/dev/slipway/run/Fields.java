package dev.slipway.run;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} lines in which a job's directory keeps its records. */
public record Fields(Map<String, String> values) {

  /** Later lines win, so a record is amended by appending to it. */
  public static Fields parse(String text) {
    Map<String, String> values = new HashMap<>();
    text.lines()
        .filter(line -> line.indexOf('=') > 0)
        .forEach(
            line ->
                values.put(
                    line.substring(0, line.indexOf('=')), line.substring(line.indexOf('=') + 1)));
    return new Fields(values);
  }

  /** The value, or null if it is missing or empty. */
  public @Nullable String text(String name) {
    String value = values.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  public @Nullable Integer number(String name) {
    String value = text(name);
    return value != null && value.matches("[0-9]{1,9}") ? Integer.valueOf(value) : null;
  }

  /** A value in seconds since 1970. */
  public @Nullable Instant time(String name) {
    String value = text(name);
    return value != null && value.matches("[0-9]{1,11}")
        ? Instant.ofEpochSecond(Long.parseLong(value))
        : null;
  }
}
