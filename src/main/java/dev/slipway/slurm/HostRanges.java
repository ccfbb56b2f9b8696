package dev.slipway.slurm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes host names as a {@link HostList}: node1, node2 and node4 are {@code node[1-2,4]}. */
public final class HostRanges {
  private static final int MOST_DIGITS = 18;

  private HostRanges() {}

  /** The hosts in sorted order, or nothing for none. */
  public static String of(Collection<String> hosts) {
    Map<String, Set<String>> numbersByStem = new TreeMap<>();
    List<String> entries = new ArrayList<>();
    for (String host : new TreeSet<>(hosts)) {
      int stem = host.length();
      while (stem > 0
          && host.length() - stem < MOST_DIGITS
          && Character.isDigit(host.charAt(stem - 1))) {
        stem--;
      }
      if (stem == host.length()) {
        entries.add(host);
      } else {
        numbersByStem
            .computeIfAbsent(
                host.substring(0, stem),
                any ->
                    new TreeSet<>(
                        Comparator.comparing(String::length)
                            .thenComparing(Comparator.naturalOrder())))
            .add(host.substring(stem));
      }
    }
    numbersByStem.forEach(
        (stem, numbers) ->
            entries.add(
                stem + (numbers.size() == 1 ? ranges(numbers) : "[" + ranges(numbers) + "]")));
    return String.join(",", entries);
  }

  /** A range keeps to one width, so that leading zeros survive. */
  private static String ranges(Set<String> numbers) {
    List<String> all = List.copyOf(numbers);
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < all.size(); i++) {
      if (i + 1 == all.size() || !follows(all.get(i + 1), all.get(i))) {
        ranges.add(first == i ? all.get(i) : all.get(first) + "-" + all.get(i));
        first = i + 1;
      }
    }
    return String.join(",", ranges);
  }

  private static boolean follows(String next, String number) {
    return next.length() == number.length() && Long.parseLong(next) == Long.parseLong(number) + 1;
  }
}
