package dev.slipway.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.Phase;
import dev.slipway.slurm.TimeLimit;
import java.time.Duration;
import java.time.Instant;

/** What a job's status says, in words. */
public final class StatusText {
  private static final String YEAR = "365-00:00:00";

  private StatusText() {}

  /** Whether there is nothing to wait for: it has ended, or stands for a run that has. */
  public static boolean isFinished(JsonNode job) {
    return phase(job).isFinal() || alreadyRan(job);
  }

  public static boolean isRunning(JsonNode job) {
    return phase(job) == Phase.Running;
  }

  /** The workload's own code. A job that failed without one, such as a rejected one, gives 1. */
  public static int exitCode(JsonNode job) {
    int code = alreadyRan(job) ? 0 : job.at("/status/exitCode").asInt();
    return phase(job) == Phase.Succeeded ? 0 : code == 0 ? 1 : code;
  }

  /** The state, in words that change only when it does. */
  public static String describe(JsonNode job) {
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
    // Lists that are cut would mislead, and the message has the counts.
    if (!status.path("array").has("counts")) {
      status
          .path("array")
          .forEachEntry((state, list) -> text.append("; " + state + " " + list.asText()));
    }
    return text.toString();
  }

  /** For a running job, how much of its time is used; otherwise nothing. */
  public static String elapsed(JsonNode job, Instant now) {
    JsonNode start = job.at("/status/startTime");
    if (phase(job) != Phase.Running || !start.isTextual()) {
      return "";
    }
    String limit = timeLimit(job);
    long seconds = Duration.between(Instant.parse(start.asText()), now).toSeconds();
    return ", elapsed "
        + new TimeLimit(Math.max(0, seconds)).slurm()
        + (limit.isEmpty() ? "" : " of " + limit);
  }

  /** Empty if there is none. A stored status may have the year that Slurm fills in for none. */
  static String timeLimit(JsonNode job) {
    String limit = job.at("/status/timeLimit").asText();
    String asked = job.at("/spec/timeLimit").asText(TimeLimit.UNLIMITED.slurm());
    boolean standsForNone = limit.equals(YEAR) && asked.equals(TimeLimit.UNLIMITED.slurm());
    return standsForNone || limit.equals(TimeLimit.UNLIMITED.slurm()) ? "" : limit;
  }

  private static boolean alreadyRan(JsonNode job) {
    return job.at("/status/reason").asText().equals("AlreadyRan");
  }

  private static Phase phase(JsonNode job) {
    return Phase.valueOf(job.at("/status/phase").asText(Phase.Pending.name()));
  }
}
