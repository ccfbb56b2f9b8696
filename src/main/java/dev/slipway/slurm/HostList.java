package dev.slipway.slurm;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Slurm host list such as {@code amber,kite[01-04,7]}, in the order of {@code scontrol show
 * hostnames}. Names are made on demand, so the first of a huge list costs nothing.
 */
public final class HostList extends AbstractList<String> {
  /** The most hosts that a list may hold. */
  public static final int LIMIT = 1_000_000;

  private final List<HostPattern> patterns;
  private final int[] firstIndex;
  private final int size;

  private HostList(List<HostPattern> patterns) {
    this.patterns = patterns;
    firstIndex = new int[patterns.size()];
    int total = 0;
    for (int i = 0; i < firstIndex.length; i++) {
      firstIndex[i] = total;
      total = withinLimit((long) total + patterns.get(i).size());
    }
    size = total;
  }

  /**
   * Reads a list.
   *
   * @throws IllegalArgumentException if it is empty, malformed, or past {@link #LIMIT}
   */
  public static HostList parse(String text) {
    try {
      return new HostList(patterns(text));
    } catch (IllegalArgumentException e) {
      String shown = text.length() > 200 ? text.substring(0, 200) + "..." : text;
      throw new IllegalArgumentException("node list \"" + shown + "\": " + e.getMessage(), e);
    }
  }

  /** For a list from a record or a log: one that is missing or damaged names no host. */
  public static List<String> orNone(@Nullable String text) {
    try {
      return text == null ? List.of() : parse(text);
    } catch (IllegalArgumentException e) {
      return List.of();
    }
  }

  private static List<HostPattern> patterns(String text) {
    List<HostPattern> patterns = new ArrayList<>();
    boolean inBrackets = false;
    int start = 0;
    int hosts = 0;
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : ',';
      if (c == '[' || c == ']') {
        if (inBrackets == (c == '[')) {
          throw new IllegalArgumentException("its brackets do not pair up");
        }
        inBrackets = c == '[';
      } else if (!inBrackets && ", \t\n".indexOf(c) >= 0) {
        if (i > start) {
          HostPattern pattern = new HostPattern(text.substring(start, i));
          hosts = withinLimit((long) hosts + pattern.size());
          patterns.add(pattern);
        }
        start = i + 1;
      }
    }
    if (inBrackets) {
      throw new IllegalArgumentException("a bracket is never closed");
    }
    if (patterns.isEmpty()) {
      throw new IllegalArgumentException("it names no host");
    }
    return patterns;
  }

  static int withinLimit(long hosts) {
    if (hosts > LIMIT) {
      throw new IllegalArgumentException("it holds more than the limit of " + LIMIT + " hosts");
    }
    return (int) hosts;
  }

  @Override
  public String get(int index) {
    int found = Arrays.binarySearch(firstIndex, Objects.checkIndex(index, size));
    int pattern = found >= 0 ? found : -found - 2;
    return patterns.get(pattern).get(index - firstIndex[pattern]);
  }

  @Override
  public int size() {
    return size;
  }
}
