package dev.slipway.lifecycle;

import dev.slipway.api.Checkpoint;
import dev.slipway.api.Conditions;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.ChangeableOption;
import dev.slipway.run.JobOptions;
import dev.slipway.slurm.QueueEntry;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Brings a staged job's options into line with a spec that has changed. */
record Updater(ObservedJob observed, Observation seen) {
  static final String CONDITION = "Updated";

  /** The reasons of the condition. */
  private enum Progress {
    Applied,
    Applying,
    WaitingForRequeue,
    Refused,
    Outranked,
    Invalid
  }

  /**
   * The operation that is due, if any. One that came to nothing is repeated after the next poll.
   */
  RemoteOperation.@Nullable Update next() {
    Map<ChangeableOption, String> due = new EnumMap<>(ChangeableOption.class);
    differences()
        .forEach(
            (option, value) -> {
              if (options().refusal(option, value) == null && !waitsForRequeue(option)) {
                due.put(option, value);
              }
            });
    Checkpoint checkpoint = observed.spec().checkpoint();
    RemoteOperation.Update update =
        new RemoteOperation.Update(
            due,
            Duration.ofSeconds(
                checkpoint != null ? checkpoint.leadSeconds() : observed.spec().graceSeconds()));
    boolean justTried =
        observed.listing() == null && seen.done() != null && seen.done().operation().equals(update);
    return due.isEmpty() || justTried || observed.purged() ? null : update;
  }

  /** Null for a job of which no change was ever asked. */
  @Nullable Condition condition(List<Condition> old, Instant now) {
    if (seen.wanted().fault() != null) {
      return condition(old, Progress.Invalid, seen.wanted().fault(), now);
    }
    for (Map.Entry<ChangeableOption, String> difference : differences().entrySet()) {
      String refusal = options().refusal(difference.getKey(), difference.getValue());
      if (refusal != null) {
        return condition(
            old,
            Progress.Refused,
            "The change to spec." + difference.getKey().field() + " was refused: " + refusal + ".",
            now);
      }
    }
    ChangeableOption open = differences().keySet().stream().findFirst().orElse(null);
    if (open != null) {
      return waitsForRequeue(open)
          ? condition(
              old,
              Progress.WaitingForRequeue,
              "spec." + open.field() + " applies when the job is next pending.",
              now)
          : condition(old, Progress.Applying, "spec." + open.field() + " is being changed.", now);
    }
    if (!seen.wanted().outranked().isEmpty()) {
      String field = Collections.min(seen.wanted().outranked()).field();
      return condition(
          old,
          Progress.Outranked,
          "spec." + field + " has no effect, since sbatchArgs or the site's rules decide it.",
          now);
    }
    boolean everAsked =
        options().changed() || old.stream().anyMatch(one -> one.getType().equals(CONDITION));
    return everAsked ? condition(old, Progress.Applied, "The job is as its spec asks.", now) : null;
  }

  /** The Event for a new value of the condition, unless that value is about to pass. */
  static Optional<JobEvent> event(Condition condition) {
    return switch (Progress.valueOf(condition.getReason())) {
      case Applying, WaitingForRequeue -> Optional.empty();
      case Applied -> Optional.of(new JobEvent(false, CONDITION, condition.getMessage()));
      case Refused, Outranked, Invalid ->
          Optional.of(new JobEvent(true, "NotUpdated", condition.getMessage()));
    };
  }

  private static Condition condition(
      List<Condition> old, Progress progress, String message, Instant now) {
    return Conditions.of(
        old, CONDITION, progress == Progress.Applied, progress.name(), message, now);
  }

  private Map<ChangeableOption, String> differences() {
    Map<ChangeableOption, String> differences = new TreeMap<>(seen.wanted().values());
    differences.entrySet().removeAll(options().inForce().entrySet());
    return differences;
  }

  private boolean waitsForRequeue(ChangeableOption option) {
    return option.needsPendingJob()
        && (observed.attemptRunning()
            || (!observed.rows().isEmpty()
                && observed.rows().stream().noneMatch(QueueEntry::waiting)));
  }

  private JobOptions options() {
    return observed.record().options();
  }
}
