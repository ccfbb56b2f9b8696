package dev.slipway.site.gate;

import static java.util.Objects.requireNonNull;

import dev.slipway.attempt.Cause;
import dev.slipway.run.UsageCounts;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records that are names in a folder, so that one listing gives all of an array's. An
 * older gate, which a site may have forced, sends its own totals of two of them.
 */
final class RecordNames {
  private static final Pattern RESULT = line("([0-9]{1,7})\\.([0-9]{1,3})");
  private static final Pattern USAGE =
      line("([0-9]{1,7})\\.([0-9]{1,13}\\.[0-9]{1,18}\\.[0-9]{1,13})");
  private static final Pattern CAUSE = line("(\\w+\\.[0-9]+)\\.(\\w+)");
  private static final Pattern TOTAL_OF_CAUSE = line(" *([0-9]{1,7}) (\\w+)");

  private RecordNames() {}

  /** Each element's exit code, from ELEMENT.CODE. */
  static Map<Integer, Integer> results(Reply look) {
    Map<Integer, Integer> results = new HashMap<>();
    for (Matcher name = RESULT.matcher(look.raw("results")); name.find(); ) {
      results.put(Integer.valueOf(name.group(1)), Integer.valueOf(name.group(2)));
    }
    return results;
  }

  /** From ELEMENT.CPU.PEAK.GPU, each of which holds the element's earlier attempts too. */
  static @Nullable UsageCounts usage(Reply look) {
    if (!look.has("usageNames")) {
      return UsageCounts.parse(look.text("usage"));
    }
    Map<String, UsageCounts> byElement = new HashMap<>();
    for (Matcher name = USAGE.matcher(look.raw("usageNames")); name.find(); ) {
      byElement.merge(
          name.group(1), requireNonNull(UsageCounts.parse(name.group(2))), RecordNames::most);
    }
    return byElement.values().stream().reduce(UsageCounts.NONE, UsageCounts::plus);
  }

  /** How many of ELEMENT.ATTEMPT.CAUSE have a cause that is counted. */
  static int failedAttempts(Reply look) {
    // One that was given up for lost may have recorded another cause after all.
    int failed =
        (int)
            CAUSE
                .matcher(look.raw("causeNames"))
                .results()
                .filter(name -> isCounted(name.group(2)))
                .map(name -> name.group(1))
                .distinct()
                .count();
    for (Matcher total = TOTAL_OF_CAUSE.matcher(look.raw("causes")); total.find(); ) {
      failed += isCounted(total.group(2)) ? Integer.parseInt(total.group(1)) : 0;
    }
    return failed;
  }

  private static UsageCounts most(UsageCounts one, UsageCounts other) {
    return new UsageCounts(
        Math.max(one.cpuMillis(), other.cpuMillis()),
        Math.max(one.peakBytes(), other.peakBytes()),
        Math.max(one.gpuSeconds(), other.gpuSeconds()));
  }

  private static boolean isCounted(String name) {
    Cause cause = Cause.named(name);
    return cause != null && cause.isCounted();
  }

  private static Pattern line(String form) {
    return Pattern.compile("^" + form + "$", Pattern.MULTILINE);
  }
}
