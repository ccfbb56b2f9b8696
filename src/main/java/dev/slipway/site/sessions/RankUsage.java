package dev.slipway.site.sessions;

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
 * @param gpuPercent the mean over its GPUs, whoever keeps them busy; null where NVML does not say
 */
public record RankUsage(
    @Nullable Integer rank,
    String role,
    String node,
    String cpus,
    String gpus,
    long cpuMillicores,
    long memoryBytes,
    @Nullable Long gpuPercent,
    @Nullable Long gpuMemoryBytes,
    @Nullable Long gpuMemoryTotalBytes) {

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
    Map<String, List<GpuLoad>> loads = GpuLoad.byNode(output);
    List<RankUsage> ranks = new ArrayList<>();
    for (Matcher line : output.lines().map(USED::matcher).filter(Matcher::matches).toList()) {
      int rank = Integer.parseInt(line.group(1));
      if (rank >= 0 || withBatchShell) {
        String mask = placed.getOrDefault(rank + "gpus", line.group(6));
        List<GpuLoad> gpus =
            GpuLoad.named(
                placed.getOrDefault(rank + "gpuUuids", mask),
                loads.getOrDefault(line.group(2), List.of()));
        Long percent = GpuLoad.sum(gpus, GpuLoad::percent);
        ranks.add(
            new RankUsage(
                rank < 0 ? null : rank,
                placed.getOrDefault(rank + "role", rank < 0 ? "batch" : ""),
                line.group(2),
                placed.getOrDefault(rank + "cpus", line.group(5)),
                mask,
                Long.parseLong(line.group(3)),
                Long.parseLong(line.group(4)),
                percent == null ? null : percent / gpus.size(),
                GpuLoad.sum(gpus, GpuLoad::usedBytes),
                GpuLoad.sum(gpus, GpuLoad::totalBytes)));
      }
    }
    ranks.sort(Comparator.comparing(usage -> requireNonNullElse(usage.rank(), -1)));
    return ranks;
  }
}
