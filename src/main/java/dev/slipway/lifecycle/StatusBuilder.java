package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Conditions;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.api.SlurmJobStatusBuilder;
import dev.slipway.attempt.Cause;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spells a transition out as a status and events. What has not been seen afresh stays as it is
 * stored.
 */
final class StatusBuilder {
  private static final int LONGEST_MESSAGE = 2000;
  private static final Set<String> UNREMARKABLE =
      Set.of(Reason.Connecting.name(), Reason.Submitting.name(), Reason.Completing.name());

  private StatusBuilder() {}

  static Decision of(
      SlurmJob job,
      Transition transition,
      @Nullable ObservedJob observed,
      Observation seen,
      Instant now) {
    SlurmJobStatus stored = job.status();
    PhaseAndReason shown =
        transition.shown() != null && !stored.finished()
            ? transition.shown()
            : PhaseAndReason.in(stored);
    if (shown == null
        || transition.action() instanceof Action.RemoveFinalizer
        || transition.action() instanceof Action.AddFinalizer) {
      return new Decision(stored, transition.action(), List.of(), transition.again());
    }
    Attempts attempts = null;
    SlurmJobStatusBuilder fields = SlurmJobStatusBuilder.builder(stored);
    if (observed != null && !stored.finished()) {
      attempts = new Attempts(observed, shown);
      fields =
          StatusFields.of(observed, shown, requireNonNull(seen.placement()))
              .attempts(attempts.status())
              .excludedNodes(attempts.excludedNodes());
    }
    String message =
        shown.message().length() > LONGEST_MESSAGE
            ? shown.message().substring(0, LONGEST_MESSAGE) + "..."
            : shown.message();
    if (fields.completionTime() == null && shown.phase().isFinal()) {
      fields.completionTime(StatusFields.text(now));
    }
    if (!stored.finished()) {
      fields.metDependencies(seen.met());
    }
    List<Condition> conditions =
        conditions(stored.conditions(), shown, message, fields.jobId(), seen, now);
    updated(stored, observed, seen, now).forEach(conditions::add);
    Stream.ofNullable(CheckpointWarning.condition(stored, observed, now)).forEach(conditions::add);
    SlurmJobStatus status =
        fields
            .phase(shown.phase())
            .reason(shown.reason())
            .message(message)
            .exitCode(shown.exitCode())
            .conditions(conditions)
            .observedGeneration(job.getMetadata().getGeneration())
            .build();
    return new Decision(
        status, transition.action(), events(stored, status, shown, attempts), transition.again());
  }

  private static List<Condition> conditions(
      List<Condition> old,
      PhaseAndReason shown,
      String message,
      @Nullable String jobId,
      Observation seen,
      Instant now) {
    Phase phase = shown.phase();
    Map<String, Boolean> truths = new LinkedHashMap<>();
    truths.put("Suspended", phase == Phase.Suspended);
    truths.put("Complete", phase == Phase.Succeeded);
    truths.put("Failed", phase == Phase.Failed);
    truths.put("Reconciling", !phase.isFinal() && phase != Phase.Suspended);
    truths.put("Stalled", phase == Phase.Failed);
    List<Condition> conditions = new ArrayList<>();
    conditions.add(
        Conditions.of(
            old,
            "Submitted",
            jobId != null,
            jobId != null ? "Accepted" : shown.reason(),
            jobId != null ? "Slurm job " + jobId + "." : "",
            now));
    truths.forEach(
        (type, holds) ->
            conditions.add(
                Conditions.of(
                    old,
                    type,
                    holds,
                    holds ? shown.reason() : phase.name(),
                    holds ? message : "",
                    now)));
    BlockingCondition blocker = seen.blocker();
    if (!phase.isFinal() && blocker != null && (blocker.unreachable() || jobId != null)) {
      conditions.add(
          Conditions.of(old, "Reachable", false, blocker.reason().name(), blocker.message(), now));
    } else if (!phase.isFinal() && seen.record() == null) {
      old.stream()
          .filter(condition -> condition.getType().equals("Reachable"))
          .forEach(conditions::add);
    } else if (!phase.isFinal()) {
      conditions.add(Conditions.of(old, "Reachable", true, "Connected", "", now));
    }
    return conditions;
  }

  /** As it is stored, unless the job's records have been read. */
  private static Stream<Condition> updated(
      SlurmJobStatus stored, @Nullable ObservedJob observed, Observation seen, Instant now) {
    return observed == null || stored.finished() || observed.purged()
        ? stored.conditions().stream().filter(old -> old.getType().equals(Updater.CONDITION))
        : Stream.ofNullable(new Updater(observed, seen).condition(stored.conditions(), now));
  }

  private static List<JobEvent> events(
      SlurmJobStatus stored,
      SlurmJobStatus status,
      PhaseAndReason shown,
      @Nullable Attempts attempts) {
    List<JobEvent> events = new ArrayList<>();
    if (status.jobId() != null && !status.jobId().equals(stored.jobId())) {
      events.add(
          new JobEvent(
              false,
              Reason.Submitted.name(),
              "Slurm has accepted the job as " + status.jobId() + "."));
    }
    CheckpointWarning.event(stored, status).ifPresent(events::add);
    if (attempts != null) {
      events.addAll(attempts.events());
      if (status.restarts() != null
          && attempts.requeuedSince(requireNonNullElse(stored.restarts(), 0))) {
        events.add(
            new JobEvent(
                false,
                Cause.Requeued.name(),
                "Slurm has requeued the job; this is restart " + status.restarts() + "."));
      }
    }
    status.conditions().stream()
        .filter(
            now -> now.getType().equals(Updater.CONDITION) && !stored.conditions().contains(now))
        .flatMap(now -> Updater.event(now).stream())
        .forEach(events::add);
    boolean news = shown.phase() != stored.phase() || !shown.reason().equals(stored.reason());
    if (news && shown.phase() != Phase.Queued && !UNREMARKABLE.contains(shown.reason())) {
      String reason = shown.phase() == Phase.Succeeded ? "Succeeded" : shown.reason();
      events.add(
          new JobEvent(shown.phase() == Phase.Failed, reason, requireNonNull(status.message())));
    }
    return events;
  }
}
