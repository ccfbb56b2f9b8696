package dev.slipway.slurm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One entry of a host list: text with any number of bracketed ranges in it. */
final class HostPattern {
  private static final int MAX_DIGITS = 18;

  private final List<String> texts = new ArrayList<>(1);
  private final List<Bracket> brackets = new ArrayList<>(0);
  private final int size;

  /** The brackets of {@code text} are known to pair up. */
  HostPattern(String text) {
    int hosts = 1;
    int from = 0;
    for (int open = text.indexOf('['); open >= 0; open = text.indexOf('[', from)) {
      texts.add(text.substring(from, open));
      from = text.indexOf(']', open) + 1;
      Bracket bracket = new Bracket(text.substring(open + 1, from - 1));
      brackets.add(bracket);
      hosts = HostList.withinLimit((long) hosts * bracket.size);
    }
    texts.add(text.substring(from));
    size = hosts;
  }

  int size() {
    return size;
  }

  /** Slurm varies the last bracket fastest, and after it the others from left to right. */
  String get(int index) {
    if (brackets.isEmpty()) {
      return texts.get(0);
    }
    int last = brackets.size() - 1;
    int rest = index / brackets.get(last).size;
    StringBuilder name = new StringBuilder();
    for (int i = 0; i <= last; i++) {
      Bracket bracket = brackets.get(i);
      bracket.append((i == last ? index : rest) % bracket.size, name.append(texts.get(i)));
      rest /= bracket.size;
    }
    return name.append(texts.get(last + 1)).toString();
  }

  private static final class Bracket {
    private final long[] low;
    private final int[] width;
    private final int[] firstIndex;
    private final int size;

    Bracket(String text) {
      String[] ranges = text.split(",", -1);
      low = new long[ranges.length];
      width = new int[ranges.length];
      firstIndex = new int[ranges.length];
      int total = 0;
      for (int i = 0; i < ranges.length; i++) {
        int dash = ranges[i].indexOf('-');
        String first = dash < 0 ? ranges[i] : ranges[i].substring(0, dash);
        low[i] = number(first, ranges[i]);
        long high = number(ranges[i].substring(dash + 1), ranges[i]);
        if (high < low[i]) {
          throw new IllegalArgumentException("the range runs backwards");
        }
        width[i] = first.length();
        firstIndex[i] = total;
        total = HostList.withinLimit(total + high - low[i] + 1);
      }
      size = total;
    }

    private static long number(String digits, String range) {
      boolean valid = !digits.isEmpty() && digits.length() <= MAX_DIGITS;
      for (int i = 0; valid && i < digits.length(); i++) {
        valid = digits.charAt(i) >= '0' && digits.charAt(i) <= '9';
      }
      if (!valid) {
        throw new IllegalArgumentException("\"" + range + "\" is not a number or a range");
      }
      return Long.parseLong(digits);
    }

    void append(int index, StringBuilder name) {
      int found = Arrays.binarySearch(firstIndex, index);
      int range = found >= 0 ? found : -found - 2;
      String digits = Long.toString(low[range] + index - firstIndex[range]);
      name.append("0".repeat(Math.max(0, width[range] - digits.length()))).append(digits);
    }
  }
}
