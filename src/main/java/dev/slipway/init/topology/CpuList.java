package dev.slipway.init.topology;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The kernel's spelling of a set of CPUs: {@code 0-3,8}. */
public final class CpuList {
  private static final int MAX_CPU = 65_535;

  private CpuList() {}

  /** Reads a list; a failure says that it came from {@code source}. */
  public static BitSet parse(String source, String text) {
    BitSet cpus = new BitSet();
    if (text.isEmpty()) {
      return cpus;
    }
    for (String range : text.split(",", -1)) {
      int dash = range.indexOf('-');
      long first = Numbers.orNone(dash < 0 ? range : range.substring(0, dash));
      long last = Numbers.orNone(range.substring(dash + 1));
      if (first < 0 || last < first || last > MAX_CPU) {
        throw InitFailure.of(source, text, "expected a list of CPUs such as 0-3,8");
      }
      cpus.set((int) first, (int) last + 1);
    }
    return cpus;
  }

  public static String format(BitSet cpus) {
    List<String> ranges = new ArrayList<>();
    int first = cpus.nextSetBit(0);
    while (first >= 0) {
      int last = cpus.nextClearBit(first) - 1;
      ranges.add(first == last ? "" + first : first + "-" + last);
      first = cpus.nextSetBit(last + 1);
    }
    return String.join(",", ranges);
  }
}
