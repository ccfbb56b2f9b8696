package dev.slipway.slurm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Slurm's way of writing how many tasks each node has: {@code 3(x2),2,1}. */
public final class TaskCounts {
  public static final int MOST_ON_A_NODE = 65_535;
  private static final int MOST_NODES = 1 << 20;

  private TaskCounts() {}

  /** The count for each node, or none if the text is no such list. */
  public static List<Integer> parse(String text) {
    List<Integer> counts = new ArrayList<>();
    for (String part : text.split(",", -1)) {
      int repeat = part.endsWith(")") ? part.indexOf("(x") : -1;
      int count = number(repeat < 0 ? part : part.substring(0, repeat));
      int times = repeat < 0 ? 1 : number(part.substring(repeat + 2, part.length() - 1));
      if (count < 1 || count > MOST_ON_A_NODE || times < 1 || times > MOST_NODES - counts.size()) {
        return List.of();
      }
      counts.addAll(Collections.nCopies(times, count));
    }
    return counts;
  }

  private static int number(String digits) {
    try {
      return digits.startsWith("+") ? 0 : Integer.parseInt(digits);
    } catch (NumberFormatException e) {
      return 0;
    }
  }
}
