package dev.slipway.site.access;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where one task runs, and what it and its children use.
 *
 * @param rank null for a script's own shell
 */
public record RankUsage(
    @Nullable Integer rank,
    String role,
    String node,
    String cpus,
    String gpus,
    long cpuMillicores,
    long memoryBytes) {

  private static final Pattern PLACED = Pattern.compile("placed rank-(\\d+):(\\w+)=(.*)");
  private static final Pattern USED =
      Pattern.compile("used (-?\\d{1,9}) (\\S+) (\\d{1,18}) (\\d{1,18}) (\\S*) ?(.*)");

  /** Reads the script's lines. What the init reported outranks what /proc shows. */
  static List<RankUsage> parse(String output, boolean withBatchShell) {
    Map<String, String> placed = new HashMap<>();
    output
        .lines()
        .map(PLACED::matcher)
        .filter(Matcher::matches)
        .forEach(line -> placed.put(line.group(1) + line.group(2), line.group(3)));
    List<RankUsage> ranks = new ArrayList<>();
    for (Matcher line : output.lines().map(USED::matcher).filter(Matcher::matches).toList()) {
      int rank = Integer.parseInt(line.group(1));
      if (rank >= 0 || withBatchShell) {
        ranks.add(
            new RankUsage(
                rank < 0 ? null : rank,
                placed.getOrDefault(rank + "role", rank < 0 ? "batch" : ""),
                line.group(2),
                placed.getOrDefault(rank + "cpus", line.group(5)),
                placed.getOrDefault(rank + "gpus", line.group(6)),
                Long.parseLong(line.group(3)),
                Long.parseLong(line.group(4))));
      }
    }
    ranks.sort(Comparator.comparing(usage -> requireNonNullElse(usage.rank(), -1)));
    return ranks;
  }
}
