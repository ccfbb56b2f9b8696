package dev.slipway.cli.terminal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.cli.files.GitState;
import dev.slipway.cli.kube.Documents;
import dev.slipway.slurm.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What {@code kubectl slurm list} prints. */
public record JobList(List<JsonNode> jobs, Instant now) {
  private static final int COMMIT_LENGTH = 8;
  private static final int COMMAND_LENGTH = 80;

  /** The items of a list from the API server, newest first. */
  public static JobList of(JsonNode list, Instant now) {
    Comparator<JsonNode> byAge =
        Comparator.comparing(job -> job.at("/metadata/creationTimestamp").asText());
    return new JobList(list.path("items").valueStream().sorted(byAge.reversed()).toList(), now);
  }

  public JsonNode document() {
    ObjectNode list = Documents.object().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items").addAll(jobs);
    return list;
  }

  @Override
  public String toString() {
    Table table =
        new Table()
            .add(List.of("NAME", "PHASE", "ELAPSED", "GPUS", "SUBMITTER", "COMMIT", "COMMAND"));
    for (JsonNode job : jobs) {
      table.add(
          List.of(
              job.at("/metadata/name").asText(),
              job.at("/status/phase").asText("Pending"),
              elapsed(job),
              gpus(job.path("spec")),
              annotation(job, SlurmJob.SUBMITTER, job.at("/status/user").asText()),
              commit(job),
              command(job.path("spec"))));
    }
    return table.toString();
  }

  private String elapsed(JsonNode job) {
    JsonNode start = job.at("/status/startTime");
    JsonNode end = job.at("/status/completionTime");
    if (!start.isTextual() || !(end.isTextual() || StatusText.isRunning(job))) {
      return "";
    }
    Duration time =
        Duration.between(Instant.parse(start.asText()), Instant.parse(end.asText(now.toString())));
    return new TimeLimit(Math.max(0, time.toSeconds())).slurm();
  }

  /** Those that the spec's own fields ask for; of an array, for each element. */
  private static String gpus(JsonNode spec) {
    long nodes = spec.path("nodes").asLong(1);
    long tasks = spec.path("tasks").asLong(nodes * spec.path("tasksPerNode").asLong(1));
    long count =
        spec.has("gpusPerNode")
            ? nodes * spec.path("gpusPerNode").asLong()
            : tasks * spec.path("gpusPerTask").asLong();
    return count == 0 ? "" : Long.toString(count);
  }

  private static String commit(JsonNode job) {
    String fetched = job.at("/spec/source").has("git") ? job.at("/status/source").asText() : "";
    String commit = fetched.isEmpty() ? annotation(job, GitState.COMMIT, "") : fetched;
    boolean dirty = annotation(job, GitState.DIRTY, "").equals("true");
    return commit.substring(0, Math.min(commit.length(), COMMIT_LENGTH)) + (dirty ? "-dirty" : "");
  }

  private static String command(JsonNode spec) {
    for (String kind : List.of("script", "roles", "reserve")) {
      if (spec.has(kind)) {
        return "(" + kind + ")";
      }
    }
    String text =
        Stream.of("command", "args")
            .flatMap(field -> spec.path(field).valueStream())
            .map(JsonNode::asText)
            .collect(joining(" "))
            .replaceAll("\\p{Cc}+", " ");
    return text.length() > COMMAND_LENGTH ? text.substring(0, COMMAND_LENGTH - 3) + "..." : text;
  }

  private static String annotation(JsonNode job, String key, String otherwise) {
    return job.at("/metadata/annotations").path(key).asText(otherwise).replaceAll("\\p{Cc}", "?");
  }
}
