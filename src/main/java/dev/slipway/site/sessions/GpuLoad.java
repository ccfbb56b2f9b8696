package dev.slipway.site.sessions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A line of {@code slipway-init gpus}, in which -1 is a figure that the driver does not give. */
record GpuLoad(String position, String uuid, long percent, long usedBytes, long totalBytes) {
  private static final Pattern LINE =
      Pattern.compile("gpu (\\S+) (-?\\d+) (\\S+) (-?\\d{1,3}) (-?\\d{1,15}) (-?\\d{1,15})");

  static Map<String, List<GpuLoad>> byNode(String output) {
    Map<String, List<GpuLoad>> nodes = new HashMap<>();
    for (Matcher line : output.lines().map(LINE::matcher).filter(Matcher::matches).toList()) {
      nodes
          .computeIfAbsent(line.group(1), node -> new ArrayList<>())
          .add(
              new GpuLoad(
                  line.group(2),
                  line.group(3),
                  Long.parseLong(line.group(4)),
                  Long.parseLong(line.group(5)),
                  Long.parseLong(line.group(6))));
    }
    return nodes;
  }

  /** Those that a mask names, by number or by a UUID that may be cut short. None unless all are. */
  static List<GpuLoad> named(String mask, List<GpuLoad> onNode) {
    List<String> entries = List.of(mask.split(",", -1));
    List<GpuLoad> found =
        entries.stream()
            .flatMap(entry -> onNode.stream().filter(gpu -> gpu.is(entry)).limit(1))
            .toList();
    return found.size() == entries.size() ? found : List.of();
  }

  /** Null unless each has the figure. */
  static @Nullable Long sum(List<GpuLoad> gpus, ToLongFunction<GpuLoad> figure) {
    return gpus.isEmpty() || gpus.stream().mapToLong(figure).anyMatch(value -> value < 0)
        ? null
        : gpus.stream().mapToLong(figure).sum();
  }

  private boolean is(String entry) {
    return entry.matches("[0-9]+")
        ? entry.equals(position)
        : !entry.isEmpty() && uuid.startsWith(entry);
  }
}
