package dev.slipway.slurm;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a partition has, and how much of it is free.
 *
 * @param maxTime as sinfo prints it
 */
public record Partition(
    String name, boolean isDefault, String maxTime, int nodes, int idleNodes, List<Gpus> gpus) {
  /** The columns that {@link #parse} reads: one row for each node in each partition. */
  public static final String SINFO =
      Stream.of("Partition", "Time", "StateLong", "Gres", "GresUsed")
          .map(column -> column + ":|")
          .collect(joining(","));

  /** "gpu:a100:4(S:0-1)" or "gpu:2". In use, an untyped one is "gpu:(null):1(IDX:0)". */
  private static final Pattern GPU =
      Pattern.compile("(?:^|,)gpu:(?:(?:\\(null\\)|([^:,(]+)):)?(?:no_consume:)?([0-9]{1,6})");

  /** The states in which a node can take a job. A flag after one, such as "*", takes that back. */
  private static final Pattern USABLE =
      Pattern.compile("(idle|mixed|allocated|completing|planned)[~#+-]?");

  /**
   * The GPUs of one type.
   *
   * @param type empty if the site gives none
   * @param free on nodes that can take a job
   */
  public record Gpus(String type, int total, int free) {
    Gpus plus(Gpus other) {
      return new Gpus(type, total + other.total, free + other.free);
    }
  }

  /** The default one, and then the others by name. sinfo's own order changes as slurmctld runs. */
  public static List<Partition> parse(String sinfo) {
    Map<String, List<String[]>> byName = new TreeMap<>();
    sinfo
        .lines()
        .map(row -> row.split("\\|", -1))
        .filter(row -> row.length >= 5)
        .forEach(row -> byName.computeIfAbsent(row[0], any -> new ArrayList<>()).add(row));
    return byName.values().stream()
        .map(Partition::of)
        .sorted(Comparator.comparing(partition -> !partition.isDefault))
        .toList();
  }

  private static Partition of(List<String[]> nodes) {
    Map<String, Gpus> gpus = new TreeMap<>();
    for (String[] node : nodes) {
      Map<String, Integer> used = counts(node[4]);
      boolean usable = USABLE.matcher(node[2]).matches();
      counts(node[3])
          .forEach(
              (type, total) ->
                  gpus.merge(
                      type,
                      new Gpus(
                          type,
                          total,
                          usable ? Math.max(0, total - used.getOrDefault(type, 0)) : 0),
                      Gpus::plus));
    }
    String[] first = nodes.get(0);
    return new Partition(
        first[0].replaceFirst("\\*$", ""),
        first[0].endsWith("*"),
        first[1],
        nodes.size(),
        (int) nodes.stream().filter(node -> node[2].matches("idle[~#]?")).count(),
        List.copyOf(gpus.values()));
  }

  private static Map<String, Integer> counts(String gres) {
    return GPU.matcher(gres)
        .results()
        .collect(
            toMap(
                gpu -> requireNonNullElse(gpu.group(1), ""),
                gpu -> Integer.valueOf(gpu.group(2)),
                Integer::sum));
  }
}
