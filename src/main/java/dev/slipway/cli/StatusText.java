package dev.slipway.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.Phase;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import dev.slipway.slurm.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a job's status says, in words. */
final class StatusText {
  private StatusText() {}

  static boolean isFinished(JsonNode job) {
    return phase(job).isFinal();
  }

  /** The workload's own code. A job that failed without one, such as a rejected one, gives 1. */
  static int exitCode(JsonNode job) {
    int code = job.at("/status/exitCode").asInt();
    return phase(job) == Phase.Succeeded ? 0 : code == 0 ? 1 : code;
  }

  /** The state, in words that change only when it does. */
  static String describe(JsonNode job) {
    JsonNode status = job.path("status");
    Phase phase = phase(job);
    StringBuilder text = new StringBuilder(phase.name());
    String reason = status.path("reason").asText(phase.name());
    if (!reason.equals(phase.name())) {
      text.append(" (").append(reason).append(')');
    }
    if (phase == Phase.Running) {
      text.append(status.has("nodeList") ? " on " + status.get("nodeList").asText() : "");
    } else if (status.has("message")) {
      text.append(": ").append(status.get("message").asText().replaceFirst("\\.$", ""));
    }
    if (phase == Phase.Queued && status.has("expectedStartTime")) {
      text.append("; expected to start at ").append(status.get("expectedStartTime").asText());
    }
    for (Map.Entry<String, JsonNode> elements : status.path("array").properties()) {
      text.append("; ").append(elements.getKey()).append(' ').append(elements.getValue().asText());
    }
    return text.toString();
  }

  /** For a running job, how much of its time is used; otherwise nothing. */
  static String elapsed(JsonNode job, Instant now) {
    JsonNode start = job.at("/status/startTime");
    if (phase(job) != Phase.Running || !start.isTextual()) {
      return "";
    }
    long seconds = Duration.between(Instant.parse(start.asText()), now).toSeconds();
    return ", elapsed "
        + new TimeLimit(Math.max(0, seconds)).slurm()
        + limit(job.path("spec")).map(limit -> " of " + limit.slurm()).orElse("");
  }

  private static Phase phase(JsonNode job) {
    return Phase.valueOf(job.at("/status/phase").asText(Phase.Pending.name()));
  }

  /** The limit that the job asks for, if the object alone tells. */
  private static Optional<TimeLimit> limit(JsonNode spec) {
    List<SbatchOption> lastWins = new ArrayList<>();
    List<String> words = new ArrayList<>();
    spec.path("sbatchArgs").forEach(word -> words.add(word.asText()));
    try {
      if (spec.at("/script/inline").isTextual()) {
        lastWins.addAll(BatchScript.parse(spec.at("/script/inline").asText()).components().get(0));
      }
      if (spec.has("timeLimit")) {
        lastWins.add(new SbatchOption("time", spec.get("timeLimit").asText()));
      }
      lastWins.addAll(SbatchOptions.parse(words));
      return lastWins.stream()
          .filter(option -> option.name().equals("time"))
          .reduce((earlier, later) -> later)
          .map(option -> TimeLimit.parse(requireNonNullElse(option.value(), "")))
          .filter(limit -> limit.seconds() > 0);
    } catch (IllegalArgumentException e) {
      return Optional.empty(); // The operator reports that.
    }
  }
}
