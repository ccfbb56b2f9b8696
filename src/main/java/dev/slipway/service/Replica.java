package dev.slipway.service;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.api.SlurmService;
import dev.slipway.attempt.Cause;
import dev.slipway.slurm.TimeLimit;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * One job of a service, ended or not. The jobs are all the history that a service has.
 *
 * @param started when its first attempt did
 * @param deadline when its time limit falls, while it runs
 * @param readyAt when it was first ready
 * @param stopping whether it has been cancelled or deleted
 * @param failed whether it has ended by itself, and not by serving until its time limit
 * @param why its status, in a sentence
 */
@RecordBuilder
public record Replica(
    String name,
    int number,
    String revision,
    Instant created,
    @Nullable Instant started,
    boolean running,
    @Nullable Instant deadline,
    @Nullable Instant readyAt,
    @Nullable Instant drainingSince,
    boolean stopping,
    @Nullable Instant ended,
    boolean failed,
    Health health,
    String why) {

  /** What the gateways say of a replica. Where they differ, the first that fits counts. */
  public enum Health {
    READY,
    /** Not reached, or not answering yet. */
    UNKNOWN,
    /** It was ready, and has failed its probe for minutes. */
    SICK,
    /** It has no request in flight, and gets none. */
    DRAINED
  }

  public static Replica of(SlurmJob job, Health health) {
    SlurmJobStatus status = job.status();
    String name = job.getMetadata().getName();
    Instant created = Instant.parse(job.getMetadata().getCreationTimestamp());
    Instant latestStart = time(status.startTime());
    Instant readyAt = time(job.annotation(SlurmService.READY_AT));
    Instant drainingSince = time(job.annotation(SlurmService.DRAINING_SINCE));
    boolean running = status.phase() == Phase.Running;
    boolean servedOut = readyAt != null && Cause.TimeLimit.name().equals(status.reason());
    return new Replica(
        name,
        name.matches(".*-[0-9]{1,9}") ? Integer.parseInt(name.replaceFirst(".*-", "")) : 0,
        job.getMetadata().getLabels().getOrDefault(SlurmService.REVISION, ""),
        created,
        requireNonNullElse(status.restarts(), 0) == 0 ? latestStart : null,
        running,
        running ? deadline(latestStart, status.timeLimit()) : null,
        readyAt,
        drainingSince,
        job.isMarkedForDeletion() || job.annotation(SlurmJob.CANCEL) != null,
        status.finished() ? requireNonNullElse(time(status.completionTime()), created) : null,
        status.finished() && drainingSince == null && !servedOut,
        health,
        status.reason() == null
            ? name + " has been created."
            : "%s is %s (%s): %s"
                .formatted(name, status.phase(), status.reason(), status.message()));
  }

  public boolean isLive() {
    return ended == null;
  }

  /** Whether it serves, or is meant to. */
  public boolean isActive() {
    return isLive() && !stopping && drainingSince == null;
  }

  public boolean isReady() {
    return isActive() && running && health == Health.READY;
  }

  boolean hasServed() {
    return readyAt != null || isReady();
  }

  String state() {
    if (!isActive()) {
      return "Draining";
    }
    if (!running) {
      return "Waiting";
    }
    return isReady() ? "Ready" : readyAt == null ? "Starting" : "Unready";
  }

  private static @Nullable Instant deadline(@Nullable Instant start, @Nullable String limit) {
    if (start == null || limit == null || !limit.matches("[0-9:-]+")) {
      return null;
    }
    long minutes = TimeLimit.parse(limit).minutes();
    return minutes == 0 ? null : start.plus(Duration.ofMinutes(minutes));
  }

  /** Users can edit the annotations. */
  private static @Nullable Instant time(@Nullable String text) {
    try {
      return text == null ? null : Instant.parse(text);
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
