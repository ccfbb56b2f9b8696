package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Conditions;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.launch.BlockingCondition;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Spells a step out as a status and events. What has not been seen afresh stays as it is stored.
 */
final class StatusBuilder {
  private static final int LONGEST_MESSAGE = 2000;
  private static final Set<String> UNREMARKABLE = Set.of("Submitting", "Completing");

  private StatusBuilder() {}

  static Decision of(
      SlurmJob job,
      Transition transition,
      @Nullable ObservedJob observed,
      Observation seen,
      Instant now) {
    SlurmJobStatus stored = job.status();
    PhaseAndReason verdict =
        transition.verdict() != null && !stored.finished()
            ? transition.verdict()
            : PhaseAndReason.in(stored);
    if (verdict == null
        || transition.action() instanceof Action.RemoveFinalizer
        || transition.action() instanceof Action.AddFinalizer) {
      return new Decision(stored, transition.action(), List.of(), transition.again());
    }
    StatusFields facts =
        observed == null || stored.finished()
            ? StatusFields.stored(stored)
            : StatusFields.of(observed, verdict, requireNonNull(seen.placement()));
    String message =
        verdict.message().length() > LONGEST_MESSAGE
            ? verdict.message().substring(0, LONGEST_MESSAGE) + "..."
            : verdict.message();
    String completed =
        facts.completionTime() == null && verdict.phase().isFinal()
            ? StatusFields.text(now)
            : facts.completionTime();
    SlurmJobStatus status =
        new SlurmJobStatus(
            verdict.phase(),
            verdict.reason(),
            message,
            conditions(stored.conditions(), verdict, message, facts.jobId(), seen, now),
            job.getMetadata().getGeneration(),
            facts.cluster(),
            facts.user(),
            facts.directory(),
            facts.jobId(),
            facts.slurmState(),
            facts.nodeList(),
            facts.restarts(),
            verdict.exitCode(),
            facts.submitTime(),
            facts.expectedStartTime(),
            facts.startTime(),
            completed,
            facts.outputPath(),
            facts.coordinator(),
            facts.failure(),
            facts.array());
    return new Decision(
        status, transition.action(), events(stored, status, verdict), transition.again());
  }

  private static List<Condition> conditions(
      List<Condition> old,
      PhaseAndReason verdict,
      String message,
      @Nullable String jobId,
      Observation seen,
      Instant now) {
    Phase phase = verdict.phase();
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
            jobId != null ? "Accepted" : verdict.reason(),
            jobId != null ? "Slurm job " + jobId + "." : "",
            now));
    truths.forEach(
        (type, holds) ->
            conditions.add(
                Conditions.of(
                    old,
                    type,
                    holds,
                    holds ? verdict.reason() : phase.name(),
                    holds ? message : "",
                    now)));
    BlockingCondition blocker = seen.blocker();
    if (!phase.isFinal() && blocker != null && (blocker.unreachable() || jobId != null)) {
      conditions.add(
          Conditions.of(old, "Reachable", false, blocker.reason(), blocker.message(), now));
    } else if (!phase.isFinal() && seen.record() == null) {
      old.stream()
          .filter(condition -> condition.getType().equals("Reachable"))
          .forEach(conditions::add);
    } else if (!phase.isFinal()) {
      conditions.add(Conditions.of(old, "Reachable", true, "Connected", "", now));
    }
    return conditions;
  }

  private static List<JobEvent> events(
      SlurmJobStatus stored, SlurmJobStatus status, PhaseAndReason verdict) {
    List<JobEvent> events = new ArrayList<>();
    if (status.jobId() != null && !status.jobId().equals(stored.jobId())) {
      events.add(
          new JobEvent(
              false, "Submitted", "Slurm has accepted the job as " + status.jobId() + "."));
    }
    int restarts = requireNonNullElse(status.restarts(), 0);
    if (restarts > requireNonNullElse(stored.restarts(), 0)) {
      events.add(
          new JobEvent(
              false, "Requeued", "Slurm has requeued the job; this is restart " + restarts + "."));
    }
    boolean news = verdict.phase() != stored.phase() || !verdict.reason().equals(stored.reason());
    if (news && verdict.phase() != Phase.Queued && !UNREMARKABLE.contains(verdict.reason())) {
      String reason = verdict.phase() == Phase.Succeeded ? "Succeeded" : verdict.reason();
      events.add(
          new JobEvent(verdict.phase() == Phase.Failed, reason, requireNonNull(status.message())));
    }
    return events;
  }
}
