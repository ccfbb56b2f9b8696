package dev.slipway.run.pack;

import dev.slipway.slurm.IndexSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/**
 * A few of an array's indices, in rising order. Unlike an {@link IndexSet}, it costs what it holds,
 * however high they are.
 */
public final class IndexList {
  private final int[] indices;

  private IndexList(int[] indices) {
    this.indices = indices;
  }

  public static IndexList of(Collection<Integer> indices) {
    int[] sorted = new int[indices.size()];
    int at = 0;
    for (int index : indices) {
      sorted[at++] = index;
    }
    Arrays.sort(sorted);
    return new IndexList(sorted);
  }

  /** The inverse of {@link #toString}. */
  static IndexList parse(String text) {
    List<Integer> indices = new ArrayList<>();
    for (String range : text.split(",", -1)) {
      int dash = range.indexOf('-');
      int first = Integer.parseInt(dash < 0 ? range : range.substring(0, dash));
      int last = Integer.parseInt(range.substring(dash + 1));
      if (last < first || last > IndexSet.HIGHEST || indices.size() > IndexSet.MOST_PACKED) {
        throw new IllegalArgumentException(range + " is no range of elements");
      }
      for (int index = first; index <= last; index++) {
        indices.add(index);
      }
    }
    return of(indices);
  }

  /** Not to be changed. */
  public int[] indices() {
    return indices;
  }

  /** Ranges such as {@code 0-6,8}. */
  @Override
  public String toString() {
    StringJoiner ranges = new StringJoiner(",");
    int first = 0;
    while (first < indices.length) {
      int last = first;
      while (last + 1 < indices.length && indices[last + 1] == indices[last] + 1) {
        last++;
      }
      ranges.add(indices[first] + (last > first ? "-" + indices[last] : ""));
      first = last + 1;
    }
    return ranges.toString();
  }
}
