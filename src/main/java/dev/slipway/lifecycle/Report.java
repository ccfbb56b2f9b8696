package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Conditions;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.launch.Obstacle;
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
final class Report {
  private static final int LONGEST_MESSAGE = 2000;
  private static final Set<String> UNREMARKABLE = Set.of("Submitting", "Completing");

  private Report() {}

  static Decision of(
      SlurmJob job, Step step, @Nullable Evidence evidence, Observation seen, Instant now) {
    SlurmJobStatus stored = job.status();
    Verdict verdict =
        step.verdict() != null && !stored.finished() ? step.verdict() : Verdict.in(stored);
    if (verdict == null
        || step.action() instanceof Action.Release
        || step.action() instanceof Action.Adopt) {
      return new Decision(stored, step.action(), List.of(), step.again());
    }
    Facts facts =
        evidence == null || stored.finished()
            ? Facts.stored(stored)
            : Facts.of(evidence, verdict, requireNonNull(seen.placement()));
    String message =
        verdict.message().length() > LONGEST_MESSAGE
            ? verdict.message().substring(0, LONGEST_MESSAGE) + "..."
            : verdict.message();
    String completed =
        facts.completionTime() == null && verdict.phase().isFinal()
            ? Facts.text(now)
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
    return new Decision(status, step.action(), events(stored, status, verdict), step.again());
  }

  private static List<Condition> conditions(
      List<Condition> old,
      Verdict verdict,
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
    Obstacle obstacle = seen.obstacle();
    if (!phase.isFinal() && obstacle != null && (obstacle.unreachable() || jobId != null)) {
      conditions.add(
          Conditions.of(old, "Reachable", false, obstacle.reason(), obstacle.message(), now));
    } else if (!phase.isFinal() && seen.record() == null) {
      old.stream()
          .filter(condition -> condition.getType().equals("Reachable"))
          .forEach(conditions::add);
    } else if (!phase.isFinal()) {
      conditions.add(Conditions.of(old, "Reachable", true, "Connected", "", now));
    }
    return conditions;
  }

  private static List<Notice> events(
      SlurmJobStatus stored, SlurmJobStatus status, Verdict verdict) {
    List<Notice> events = new ArrayList<>();
    if (status.jobId() != null && !status.jobId().equals(stored.jobId())) {
      events.add(
          new Notice(false, "Submitted", "Slurm has accepted the job as " + status.jobId() + "."));
    }
    int restarts = requireNonNullElse(status.restarts(), 0);
    if (restarts > requireNonNullElse(stored.restarts(), 0)) {
      events.add(
          new Notice(
              false, "Requeued", "Slurm has requeued the job; this is restart " + restarts + "."));
    }
    boolean news = verdict.phase() != stored.phase() || !verdict.reason().equals(stored.reason());
    if (news && verdict.phase() != Phase.Queued && !UNREMARKABLE.contains(verdict.reason())) {
      String reason = verdict.phase() == Phase.Succeeded ? "Succeeded" : verdict.reason();
      events.add(
          new Notice(verdict.phase() == Phase.Failed, reason, requireNonNull(status.message())));
    }
    return events;
  }
}
