package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import dev.slipway.run.Fields;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.QueueEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's attempts as its status lists them, and the Events for those that others follow. */
record Attempts(ObservedJob observed, PhaseAndReason shown) {
  private static final int LONGEST_NODE_LIST = 1024;

  List<SlurmJobStatus.Attempt> status() {
    return observed.attempt() == null
        ? observed.stored().attempts()
        : recorded().map(this::status).toList();
  }

  @Nullable String excludedNodes() {
    JobRecord.Attempt latest = observed.attempt();
    if (latest == null) {
      return observed.stored().excludedNodes();
    }
    // An empty list at its end says that no node is suspect any more.
    boolean revised = latest.ended().values().containsKey("excluded");
    return (revised ? latest.ended() : latest.started()).text("excluded");
  }

  /** A status from before there was a list has told of its restarts already. */
  List<JobEvent> events() {
    SlurmJobStatus stored = observed.stored();
    int first =
        stored.attempts().isEmpty()
            ? requireNonNullElse(stored.restarts(), 0)
            : stored.attempts().get(0).number();
    List<JobEvent> events = new ArrayList<>();
    for (JobRecord.Attempt attempt : recorded().toList()) {
      Cause cause = cause(attempt);
      if (cause != null
          && cause.isCounted()
          && !(isLatest(attempt) && shown.phase().isFinal())
          && attempt.number() >= first
          && stored.attempts().stream()
              .noneMatch(
                  told ->
                      told.number() == attempt.number() && cause.name().equals(told.reason()))) {
        events.add(new JobEvent(true, cause.name(), describe(attempt, cause)));
      }
    }
    return events;
  }

  /** Whether a restart after that one was a requeue, and not in place. */
  boolean requeuedSince(int restarts) {
    long inPlace =
        recorded()
            .filter(attempt -> attempt.number() >= restarts && !isLatest(attempt))
            .filter(attempt -> attempt.ended().text("inPlace") != null)
            .count();
    int oldest = recorded().mapToInt(JobRecord.Attempt::number).min().orElse(0);
    return observed.restarts() - Math.max(restarts, inPlace == 0 ? 0 : oldest) > inPlace;
  }

  private Stream<JobRecord.Attempt> recorded() {
    return Stream.concat(
        observed.record().earlier().stream(), Stream.ofNullable(observed.attempt()));
  }

  private boolean isLatest(JobRecord.Attempt attempt) {
    return attempt.equals(observed.attempt());
  }

  /** Null while it may yet record one. */
  private @Nullable Cause cause(JobRecord.Attempt attempt) {
    if (isLatest(attempt)
        && shown.phase().isFinal()
        && !attempt.conclusive()
        && Cause.named(shown.reason()) != null) {
      return attempt.over()
              && attempt.cause() != Cause.Signalled
              && !Cause.OutOfMemory.name().equals(shown.reason())
          ? attempt.cause()
          : Cause.named(shown.reason());
    }
    QueueEntry row = observed.row();
    boolean requeued = row != null && row.waiting() && row.restarts() > attempt.slurmRestarts();
    boolean told =
        observed.stored().attempts().stream()
            .anyMatch(one -> one.number() == attempt.number() && one.reason() != null);
    return attempt.over() || !isLatest(attempt) || requeued || told
        ? requireNonNullElse(attempt.cause(), Cause.UNRECORDED)
        : null;
  }

  private SlurmJobStatus.Attempt status(JobRecord.Attempt attempt) {
    Cause cause = cause(attempt);
    Fields ended = attempt.ended();
    String nodes = attempt.started().text("nodeList");
    return new SlurmJobStatus.Attempt(
        attempt.number(),
        cause == null ? null : cause.name(),
        ended.number("exitCode"),
        ended.number("rank"),
        lostItsBatchNode(attempt, cause) ? attempt.started().text("node") : ended.text("node"),
        nodes == null || nodes.length() > LONGEST_NODE_LIST ? null : nodes,
        StatusFields.text(attempt.started().time("time")),
        StatusFields.text(ended.time("time")));
  }

  private static boolean lostItsBatchNode(JobRecord.Attempt attempt, @Nullable Cause cause) {
    return attempt.cause() == null && cause == Cause.UNRECORDED;
  }

  private static String describe(JobRecord.Attempt attempt, Cause cause) {
    Fields ended = attempt.ended();
    return "Attempt "
        + attempt.number()
        + " has ended. "
        + CauseText.of(cause, ended, ended.number("exitCode"))
        + (lostItsBatchNode(attempt, cause)
            ? ": " + attempt.started().text("node") + ", which ran its batch script"
            : "")
        + (ended.text("inPlace") != null ? ". The next starts in place." : ".")
        + (ended.text("excluded") != null
            ? " The next keeps off " + ended.text("excluded") + "."
            : "");
  }
}
