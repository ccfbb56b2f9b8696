package dev.slipway.slurm;

import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The indices of a job array. Immutable. */
public final class IndexSet {
  /** Slurm's own ceiling on MaxArraySize. */
  public static final int HIGHEST = 4_000_000;

  /** The largest array that Slipway takes. */
  public static final int MOST_ELEMENTS = 50_000;

  /** The same for a packed one. */
  public static final int MOST_PACKED = 1_000_000;

  public static final IndexSet EMPTY = new IndexSet(new BitSet());

  private static final Pattern PART =
      Pattern.compile("([0-9]{1,9})(?:-([0-9]{1,9})(?::([0-9]{1,9}))?)?");

  /** Longer than this, ranges are written with Slurm's steps, which fewer programs can read. */
  private static final int LONGEST_PLAIN = 1024;

  private static final int LONGEST_ARGUMENT = 100_000;

  private final BitSet bits;

  private IndexSet(BitSet bits) {
    this.bits = bits;
  }

  /** Reads {@code 0-20:5,33}, with or without brackets and a {@code %} throttle. */
  public static IndexSet parse(String text) {
    BitSet bits = new BitSet();
    long named = 0;
    for (String part : text.replaceAll("[\\[\\] ]|%[0-9]*", "").split(",", -1)) {
      Matcher range = PART.matcher(part);
      if (!range.matches()) {
        throw refusal(text, "\"" + part + "\" is not an index or a range such as 0-9 or 0-20:5");
      }
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
      if (last < first || step == 0) {
        throw refusal(text, step == 0 ? "a step cannot be 0" : "the range runs backwards");
      }
      if (last > HIGHEST) {
        throw refusal(text, "Slurm allows no index above " + HIGHEST);
      }
      named += (last - first) / step + 1;
      if (named > 2L * HIGHEST) {
        throw refusal(text, "its ranges overlap too much");
      }
      for (int index = first; index <= last; index += step) {
        bits.set(index);
      }
    }
    return new IndexSet(bits);
  }

  public static IndexSet of(IntStream indices) {
    return new IndexSet(indices.collect(BitSet::new, BitSet::set, BitSet::or));
  }

  public static IndexSet of(BitSet indices) {
    return new IndexSet((BitSet) indices.clone());
  }

  public IndexSet plus(IndexSet other) {
    BitSet either = (BitSet) bits.clone();
    either.or(other.bits);
    return new IndexSet(either);
  }

  public IntStream stream() {
    return bits.stream();
  }

  public IndexSet minus(IndexSet other) {
    BitSet rest = (BitSet) bits.clone();
    rest.andNot(other.bits);
    return new IndexSet(rest);
  }

  public IndexSet intersect(IndexSet other) {
    BitSet both = (BitSet) bits.clone();
    both.and(other.bits);
    return new IndexSet(both);
  }

  public boolean contains(int index) {
    return index >= 0 && bits.get(index);
  }

  public int size() {
    return bits.cardinality();
  }

  public int lowest() {
    return bits.nextSetBit(0);
  }

  public int highest() {
    return bits.length() - 1;
  }

  public boolean isEmpty() {
    return bits.isEmpty();
  }

  /** Ranges such as {@code 0-6,8}. */
  @Override
  public String toString() {
    return toString(Integer.MAX_VALUE);
  }

  /** As many of the lowest ranges as fit in so many characters. */
  public String toString(int longest) {
    String plain = ranges(false, LONGEST_PLAIN);
    String text = plain.length() <= LONGEST_PLAIN ? plain : ranges(true, longest);
    return text.length() <= longest ? text : text.substring(0, text.lastIndexOf(',', longest));
  }

  /**
   * Ranges with no steps, in as few lists as fit the arguments of a command. Given only a part of a
   * waiting array, the controller makes a job of each element, and answers nobody meanwhile.
   */
  public List<String> plainLists() {
    return Pattern.compile("(.{1," + LONGEST_ARGUMENT + "})(?:,|$)")
        .matcher(ranges(false, Integer.MAX_VALUE))
        .results()
        .map(list -> list.group(1))
        .toList();
  }

  /** It stops once they are longer than enough. */
  private String ranges(boolean steps, int enough) {
    StringJoiner ranges = new StringJoiner(",");
    int first = bits.nextSetBit(0);
    while (first >= 0 && ranges.length() <= enough) {
      int gap = bits.nextSetBit(first + 1) - first;
      int step = steps && gap > 1 && bits.nextSetBit(first + gap + 1) == first + 2 * gap ? gap : 1;
      int last = first;
      while (bits.nextSetBit(last + 1) == last + step) {
        last += step;
      }
      ranges.add(first + (last > first ? "-" + last : "") + (step > 1 ? ":" + step : ""));
      first = bits.nextSetBit(last + 1);
    }
    return ranges.toString();
  }

  private static IllegalArgumentException refusal(String text, String why) {
    return new IllegalArgumentException("array indices \"" + text + "\": " + why);
  }
}
