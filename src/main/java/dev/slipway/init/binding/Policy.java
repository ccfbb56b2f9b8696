package dev.slipway.init.binding;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.topology.CpuList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;

/** The value of --cpus or --gpus. */
public record Policy(String option, String text, Kind kind, int count, List<BitSet> lists) {
  /** The forms that it takes. */
  public enum Kind {
    AUTO,
    ALL,
    SKIP,
    COUNT,
    LISTS
  }

  public static Policy cpus(String text) {
    if (text.isEmpty() || !Character.isDigit(text.charAt(0)) || Numbers.orNone(text) >= 0) {
      return simple(
          "--cpus", text, 1, "auto, all, skip, a number above 0, or lists such as 0-3:4-7");
    }
    List<BitSet> lists = new ArrayList<>();
    for (String list : text.split(":", -1)) {
      if (list.isEmpty()) {
        throw InitFailure.of("--cpus", text, "one of its lists is empty");
      }
      lists.add(CpuList.parse("--cpus \"" + text + "\", list", list));
    }
    return new Policy("--cpus", text, Kind.LISTS, 0, lists);
  }

  public static Policy gpus(String text) {
    return simple("--gpus", text, 0, "auto, all, skip or a number");
  }

  private static Policy simple(String option, String text, int least, String expected) {
    long count = Numbers.orNone(text);
    Kind kind =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "auto" -> Kind.AUTO;
          case "all" -> Kind.ALL;
          case "skip" -> Kind.SKIP;
          default -> Kind.COUNT;
        };
    if (kind == Kind.COUNT && count < least) {
      throw InitFailure.of(option, text, "expected " + expected);
    }
    return new Policy(option, text, kind, (int) Math.min(count, Integer.MAX_VALUE), List.of());
  }

  /** The rule for N: that many positions from local rank times N, wrapping round. */
  List<Integer> slice(int localRank, int available, List<String> warnings) {
    if (count > available) {
      throw InitFailure.of(option, text, "the task has only " + available);
    }
    if (count * (localRank + 1L) > available) {
      warnings.add(
          option
              + " "
              + text
              + " oversubscribes the node: local rank "
              + localRank
              + " wraps round the "
              + available
              + " that there are");
    }
    List<Integer> positions = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      positions.add((int) (((long) localRank * count + i) % available));
    }
    return positions;
  }
}
