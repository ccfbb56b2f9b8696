package dev.slipway.cli.terminal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingLong;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.slurm.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What {@code kubectl slurm status} prints, from a job and its history. */
public record StatusPage(JsonNode job, JsonNode history, Instant now) {
  @Override
  public String toString() {
    return Stream.of(
            summary(),
            history.has("elements") ? elements() : history.has("array") ? new Table() : attempts(),
            omitted(),
            use())
        .map(Table::toString)
        .filter(text -> !text.isEmpty())
        .collect(joining("\n"));
  }

  private Table summary() {
    JsonNode status = job.path("status");
    Table table = new Table().add(List.of("Job:", job.at("/metadata/name").asText()));
    table.add(List.of("State:", StatusText.describe(job)));
    if (status.has("jobId")) {
      String partition = status.has("partition") ? ", partition " + text(status, "partition") : "";
      table.add(
          List.of(
              "Slurm:",
              "job " + text(status, "jobId") + " on " + text(status, "cluster") + partition));
    }
    if (status.has("excludedNodes")) {
      table.add(List.of("Keeps off:", text(status, "excludedNodes")));
    }
    for (JsonNode condition : status.path("conditions")) {
      if (Set.of("Updated", "Reachable", "CheckpointHandled").contains(text(condition, "type"))
          && text(condition, "status").equals("False")) {
        table.add(List.of("Note:", text(condition, "message")));
      }
    }
    return table;
  }

  private Table attempts() {
    Table table = new Table();
    if (history.has("attempts")) {
      table.add(
          List.of(
              "ATTEMPT",
              "CAUSE",
              "EXIT CODE",
              "RANK",
              "NODE",
              "NODES",
              "STARTED",
              "DURATION",
              "LOST"));
    }
    for (int i = 0; i < history.path("attempts").size(); i++) {
      JsonNode attempt = history.path("attempts").get(i);
      boolean runs =
          !attempt.hasNonNull("cause") && isLatest(attempt) && !StatusText.isFinished(job);
      table.add(
          List.of(
              text(attempt, "number"),
              runs
                  ? "(running)"
                  : attempt.hasNonNull("cause") ? text(attempt, "cause") : "(not recorded)",
              text(attempt, "exitCode"),
              text(attempt, "rank"),
              text(attempt, "node"),
              text(attempt, "nodeList"),
              text(attempt, "startTime"),
              runs || attempt.hasNonNull("endTime") ? clock(seconds(attempt)) : "",
              lost(attempt, history.path("attempts").path(i + 1))));
    }
    return table;
  }

  /**
   * From its last sign of life to the next attempt's tasks. Work since a checkpoint is not known.
   */
  private static String lost(JsonNode attempt, JsonNode next) {
    if (!attempt.hasNonNull("endTime") || !next.hasNonNull("startTime")) {
      return "";
    }
    return clock(
        Duration.between(
                    Instant.parse(text(attempt, "endTime")), Instant.parse(text(next, "startTime")))
                .toSeconds()
            + attempt.path("silentSeconds").asInt()
            + next.path("waitSeconds").asInt());
  }

  private Table elements() {
    List<String> names =
        history.at("/elements/0/variables").propertyStream().map(Map.Entry::getKey).toList();
    Table table =
        new Table().add(row("INDEX", names, List.of("STATE", "CAUSE", "EXIT CODE", "ATTEMPTS")));
    for (JsonNode element : history.path("elements")) {
      table.add(
          row(
              text(element, "index"),
              names.stream().map(name -> text(element.path("variables"), name)).toList(),
              Stream.of("state", "cause", "exitCode", "attempts")
                  .map(field -> text(element, field))
                  .toList()));
    }
    return table;
  }

  private Table omitted() {
    Table table = new Table();
    return history.has("omitted")
        ? table.add(
            List.of(
                text(history, "omitted") + " elements are not shown; -o json lists them by state."))
        : table;
  }

  /** Time is that of an array's longest element, and memory one task's. All count every attempt. */
  private Table use() {
    JsonNode usage = job.at("/status/usage");
    JsonNode spec = job.path("spec");
    Map<String, Long> byElement =
        history
            .path("attempts")
            .valueStream()
            .filter(one -> one.hasNonNull("endTime") || isLatest(one))
            .collect(groupingBy(one -> text(one, "index"), summingLong(this::seconds)));
    long[] seconds = byElement.values().stream().mapToLong(Long::longValue).toArray();
    Table table = new Table();
    if (seconds.length == 0) {
      return table;
    }
    String limit = StatusText.timeLimit(job);
    table.add(List.of("RESOURCE", "USED", "ASKED FOR"));
    table.add(
        List.of(
            "Time",
            clock(LongStream.of(seconds).max().orElseThrow()),
            limit.isEmpty() || history.path("attempts").size() == 1
                ? limit
                : limit + " for each attempt"));
    if (usage.has("cpuSeconds")) {
      double cpus = usage.get("cpuSeconds").asDouble() / Math.max(1, LongStream.of(seconds).sum());
      String used =
          String.format(
              Locale.ROOT,
              "%s (%.1f CPUs on average)",
              clock(usage.get("cpuSeconds").asLong()),
              cpus);
      table.add(List.of("CPU", used, asked(spec, "nodes", "tasks", "tasksPerNode", "cpusPerTask")));
      table.add(
          List.of(
              "Memory",
              Math.round(usage.path("peakMemoryBytes").asDouble() / (1 << 20))
                  + "Mi at most in one task",
              asked(spec, "memoryPerNode", "memoryPerCpu", "memoryPerGpu")));
      table.add(
          List.of(
              "GPU",
              clock(usage.path("gpuSeconds").asLong()),
              asked(spec, "gpusPerNode", "gpusPerTask")));
    }
    return table;
  }

  private boolean isLatest(JsonNode attempt) {
    return attempt.path("number").asInt() >= job.at("/status/restarts").asInt();
  }

  private long seconds(JsonNode attempt) {
    String end =
        attempt.path("endTime").asText(job.at("/status/completionTime").asText(now.toString()));
    return Duration.between(
            Instant.parse(attempt.path("startTime").asText(end)), Instant.parse(end))
        .toSeconds();
  }

  private static String asked(JsonNode spec, String... fields) {
    return Stream.of(fields)
        .filter(spec::has)
        .map(field -> field + " " + text(spec, field))
        .collect(joining(", "));
  }

  private static List<String> row(String first, List<String> middle, List<String> last) {
    return Stream.of(List.of(first), middle, last).flatMap(List::stream).toList();
  }

  private static String clock(long seconds) {
    return new TimeLimit(Math.max(0, seconds)).slurm();
  }

  private static String text(JsonNode owner, String field) {
    return owner.path(field).asText("");
  }
}
