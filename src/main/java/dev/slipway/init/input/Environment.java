package dev.slipway.init.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A task's variables. Entries that are not changed keep their bytes and their order. */
public final class Environment {
  private final List<String> entries;
  private final Map<String, String> values = new HashMap<>();

  public Environment(List<String> entries) {
    this.entries = entries;
    for (String entry : entries) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        values.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
  }

  public List<String> entries() {
    return entries;
  }

  /** The value, or null if the variable is not there; an empty value is a value. */
  public @Nullable String exact(String name) {
    return values.get(name);
  }

  /** The value, or nothing: as for PyTorch, empty and unset are the same. */
  public String text(String name) {
    return values.getOrDefault(name, "");
  }

  public boolean has(String name) {
    return !text(name).isEmpty();
  }

  public String required(String name) {
    if (!has(name)) {
      throw new InitFailure(
          name
              + (exact(name) == null ? " is not set" : " is empty")
              + ", and the task's place cannot be known without it");
    }
    return text(name);
  }

  public int number(String name, int least, int most) {
    return Numbers.between(name, required(name), least, most);
  }

  public Environment with(Map<String, String> set, List<String> unset) {
    List<String> changed = new ArrayList<>();
    for (String entry : entries) {
      String name = entry.substring(0, Math.max(0, entry.indexOf('=')));
      if (!set.containsKey(name) && !unset.contains(name)) {
        changed.add(entry);
      }
    }
    for (Map.Entry<String, String> variable : set.entrySet()) {
      changed.add(variable.getKey() + "=" + variable.getValue());
    }
    return new Environment(changed);
  }

  /** Without the variables that start with one of the prefixes, or have one of the names. */
  public Environment without(List<String> prefixes, List<String> names) {
    List<String> unset = new ArrayList<>(names);
    for (String name : values.keySet()) {
      for (String prefix : prefixes) {
        if (name.startsWith(prefix)) {
          unset.add(name);
        }
      }
    }
    return with(Map.of(), unset);
  }

  /**
   * Lays a file's NUL-terminated NAME=value entries over these. They may be secret. NAME^=value
   * puts the value and a colon in front of what is there. NAME$=value is {@link #expand expanded}
   * over all that comes before it.
   */
  public Environment withFile(String path, String content) {
    Map<String, String> set = new LinkedHashMap<>();
    int from = 0;
    for (int entry = 1; from < content.length(); entry++) {
      int equals = content.indexOf('=', from);
      int end = content.indexOf('\0', from);
      if (equals <= from || end < equals) {
        throw InitFailure.of("--env-file", path, "entry " + entry + " is not NAME=value and a NUL");
      }
      String name = content.substring(from, equals);
      String value = content.substring(equals + 1, end);
      if (name.endsWith("^")) {
        name = name.substring(0, name.length() - 1);
        String present = set.getOrDefault(name, text(name));
        value = present.isEmpty() ? value : value + ":" + present;
      } else if (name.endsWith("$")) {
        name = name.substring(0, name.length() - 1);
        value = with(set, List.of()).expand(List.of(value)).get(0);
      }
      set.put(name, value);
      from = end + 1;
    }
    return with(set, List.of());
  }

  /** Expands as in a Pod: $(NAME) where the variable is there, and $$ to $. */
  public List<String> expand(List<String> words) {
    List<String> expanded = new ArrayList<>();
    for (String word : words) {
      StringBuilder text = new StringBuilder();
      int at = 0;
      while (at < word.length()) {
        int close = word.startsWith("$(", at) ? word.indexOf(')', at) : -1;
        if (close < 0) {
          text.append(word.charAt(at));
          at += word.startsWith("$$", at) ? 2 : 1;
        } else {
          text.append(
              values.getOrDefault(word.substring(at + 2, close), word.substring(at, close + 1)));
          at = close + 1;
        }
      }
      expanded.add(text.toString());
    }
    return expanded;
  }
}
