package dev.slipway.kubejob;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.Restart;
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
import java.util.stream.IntStream;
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
   * Attempts that failed. One that was lost with its node is on record only once another starts.
   */
  int failures() {
    boolean failedInRun = run.outcome() == Phase.Failed && run.startTime() != null && !cancelled();
    int listed = (int) run.attempts().stream().filter(attempt -> counts(attempt.reason())).count();
    return IntStream.of(
            requireNonNullElse(run.failedAttempts(), 0),
            listed,
            failedInRun ? 1 : 0,
            requireNonNullElse(job.status().getFailed(), 0))
        .max()
        .orElseThrow();
  }

  private boolean counts(@Nullable String reason) {
    Cause cause = Cause.named(reason);
    Restart restart = requireNonNull(slurmJob).getSpec().restart();
    return cause != null
        && cause.isCounted()
        && (restart == null
            || restart.uncounted().stream().noneMatch(one -> one.name().equals(reason)));
  }

  /** As in Kubernetes, a failure that is due at the same moment comes first. */
  boolean meetsSuccessPolicy() {
    return slurmJob != null
        && job.succeedsWith(completedIndexes())
        && (job.condition("SuccessCriteriaMet") != null
            || JobFailure.due(job, slurmJob, this, now) == null);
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

  /** The outcome is stored, and the elements that are left are cancelled. */
  JobDecision succeeding(JobDecision.@Nullable Write write) {
    JobStatus status = counts(active());
    setSuccess(status, "SuccessCriteriaMet");
    return new JobDecision(status, write, List.of(), null);
  }

  private void setSuccess(JobStatus status, String type) {
    if (job.succeedsWith(completedIndexes())) {
      set(status, type, true, "SuccessPolicy", "Matched a rule of successPolicy");
    } else {
      set(status, type, true, "CompletionsReached", "Reached expected number of succeeded runs");
    }
  }

  JobDecision complete() {
    JobStatus status = counts(0);
    setSuccess(status, "SuccessCriteriaMet");
    setSuccess(status, "Complete");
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
    int counted = Math.max(completedIndexes().size(), run.outcome() == Phase.Succeeded ? 1 : 0);
    return Math.max(counted, requireNonNullElse(job.status().getSucceeded(), 0));
  }

  private IndexSet completedIndexes() {
    if (job.isGang() && run.outcome() == Phase.Succeeded) {
      return indices(job.indices());
    }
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
