package dev.slipway.kubejob;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.remote.Reason;
import dev.slipway.slurm.IndexSet;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatusBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Job's status, in the form that the API server demands of an outside controller: a final
 * condition follows its target, a finished Job has a start and nothing active, no count falls, and
 * the start moves only through a suspension.
 */
final class JobReport {
  private final BatchJob job;
  private final @Nullable SlurmJob slurmJob;
  private final SlurmJobStatus run;
  private final Instant now;

  JobReport(BatchJob job, @Nullable SlurmJob slurmJob, Instant now) {
    this.job = job;
    this.slurmJob = slurmJob;
    this.run = slurmJob == null ? SlurmJobStatus.NONE : slurmJob.status();
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
  }

  /**
   * Attempts that failed. A node that dies records nothing, and so is missing from the SlurmJob's
   * count.
   */
  int failures() {
    boolean failedInRun = run.outcome() == Phase.Failed && run.startTime() != null && !cancelled();
    int counted = Math.max(requireNonNullElse(run.failedAttempts(), 0), failedInRun ? 1 : 0);
    return Math.max(counted, requireNonNullElse(job.status().getFailed(), 0));
  }

  /** Those that have used up backoffLimitPerIndex, and not those that were cancelled. */
  IndexSet failedIndexes() {
    boolean frozen = run.array() == null || cancelled() || job.condition("FailureTarget") != null;
    IndexSet failed =
        indices(
            frozen || !job.limitsEachIndex()
                ? job.status().getFailedIndexes()
                : requireNonNull(run.array()).failed());
    return failed.minus(completedIndexes());
  }

  @Nullable Instant deadline() {
    Long seconds = job.object().getSpec().getActiveDeadlineSeconds();
    // No clock reaches the longest that Kubernetes allows.
    return seconds == null || job.suspended()
        ? null
        : Instant.parse(startTime()).plusSeconds(Math.min(seconds, Integer.MAX_VALUE));
  }

  JobDecision ongoing(JobDecision.@Nullable Write write, List<JobEvent> events) {
    JobStatus status = counts(active());
    if (job.suspended()) {
      status.setStartTime(null);
      set(status, "Suspended", true, "JobSuspended", "Job suspended");
    } else if (status.getConditions().stream().anyMatch(old -> old.getType().equals("Suspended"))) {
      set(status, "Suspended", false, "JobResumed", "Job resumed");
    }
    Instant deadline = deadline();
    return new JobDecision(
        status, write, events, deadline == null ? null : Duration.between(now, deadline));
  }

  /** The outcome is stored before the SlurmJob is cancelled, which would hide its cause. */
  JobDecision failing(JobFailure failure, JobDecision.@Nullable Write write) {
    JobStatus status = counts(active());
    set(status, "FailureTarget", true, failure.reason(), failure.message());
    return new JobDecision(
        status, write, slurmJob == null ? List.of() : JobEvents.of(job, slurmJob), null);
  }

  JobDecision failed(JobFailure failure) {
    JobStatus status = counts(0);
    set(status, "FailureTarget", true, failure.reason(), failure.message());
    set(status, "Failed", true, failure.reason(), failure.message());
    return new JobDecision(
        status, null, List.of(new JobEvent(true, failure.reason(), failure.message())), null);
  }

  JobDecision complete() {
    JobStatus status = counts(0);
    String message = "Reached expected number of succeeded runs";
    set(status, "SuccessCriteriaMet", true, "CompletionsReached", message);
    set(status, "Complete", true, "CompletionsReached", message);
    // The start may be by another replica's clock.
    status.setCompletionTime(
        now.isBefore(Instant.parse(startTime())) ? startTime() : now.toString());
    return new JobDecision(
        status, null, List.of(new JobEvent(false, "Completed", "Job completed")), null);
  }

  /**
   * Kueue evicts what is not ready in time, so all that Slurm has accepted is ready, queued or not.
   */
  private JobStatus counts(int active) {
    return new JobStatusBuilder(job.status())
        .withStartTime(startTime())
        .withActive(positive(active))
        .withReady(run.jobId() == null ? 0 : active)
        .withSucceeded(positive(successes()))
        .withFailed(positive(failures()))
        .withCompletedIndexes(job.indexed() ? text(completedIndexes()) : null)
        .withFailedIndexes(text(failedIndexes()))
        .build();
  }

  /** As many as Kubernetes would have Pods for. Kueue frees a suspended Job's quota at 0. */
  private int active() {
    if (slurmJob == null || (job.held() && hasStopped(slurmJob))) {
      return 0;
    }
    int left = job.completions() - successes() - failedIndexes().size();
    int running = run.array() == null ? 0 : indices(run.array().running()).size();
    return Math.max(Math.max(1, running), Math.min(left, job.parallelism()));
  }

  private static boolean hasStopped(SlurmJob slurmJob) {
    return slurmJob.getSpec().suspended()
        && Objects.equals(
            slurmJob.status().observedGeneration(), slurmJob.getMetadata().getGeneration())
        && slurmJob.status().phase() == Phase.Suspended
        && !Reason.SuspendedBySlurm.is(slurmJob.status().reason());
  }

  private int successes() {
    int counted =
        run.array() != null ? completedIndexes().size() : run.outcome() == Phase.Succeeded ? 1 : 0;
    return Math.max(counted, requireNonNullElse(job.status().getSucceeded(), 0));
  }

  private IndexSet completedIndexes() {
    return indices(
        run.array() == null ? job.status().getCompletedIndexes() : run.array().succeeded());
  }

  private boolean cancelled() {
    return Cause.Cancelled.name().equals(run.reason())
        || Reason.Cancelling.is(run.reason())
        || Reason.Deleting.is(run.reason());
  }

  private String startTime() {
    return requireNonNullElse(job.status().getStartTime(), now.toString());
  }

  /** A Job may have been made smaller, and its status may name no index that it lacks. */
  private IndexSet indices(@Nullable String ranges) {
    return ranges == null || ranges.isEmpty()
        ? IndexSet.EMPTY
        : IndexSet.of(IndexSet.parse(ranges).stream().filter(index -> index < job.completions()));
  }

  /** Leaves a condition that already has this truth as it is. */
  private void set(JobStatus status, String type, boolean holds, String reason, String message) {
    String truth = holds ? "True" : "False";
    List<JobCondition> conditions = status.getConditions();
    if (conditions.stream()
        .noneMatch(old -> old.getType().equals(type) && old.getStatus().equals(truth))) {
      conditions.removeIf(old -> old.getType().equals(type));
      conditions.add(
          new JobCondition(now.toString(), now.toString(), message, reason, truth, type));
    }
  }

  private static @Nullable String text(IndexSet indices) {
    return indices.isEmpty() ? null : String.join(",", indices.plainLists());
  }

  /** The API server leaves a count of 0 out. */
  private static @Nullable Integer positive(int count) {
    return count == 0 ? null : count;
  }
}
