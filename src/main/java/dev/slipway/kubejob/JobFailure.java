package dev.slipway.kubejob;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.JobArray;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.attempt.Cause;
import dev.slipway.remote.Reason;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why a Job fails, under Kubernetes' own reason where it has one. */
record JobFailure(String reason, String message) {

  /** What the Job's status has already promised. */
  static @Nullable JobFailure recorded(BatchJob job) {
    JobCondition target = job.condition("FailureTarget");
    return target == null ? null : new JobFailure(target.getReason(), target.getMessage());
  }

  /** What the Job's own rules say, whatever its SlurmJob's outcome is. */
  static @Nullable JobFailure due(BatchJob job, SlurmJob slurmJob, JobReport report, Instant now) {
    SlurmJobStatus status = slurmJob.status();
    JobFailure failure = recorded(job);
    if (failure == null) {
      failure = ofChanges(job, slurmJob.getSpec());
    }
    if (failure == null && new FailureRules(job).failJob(status, report.failures())) {
      failure = new JobFailure("PodFailurePolicy", "A failure has matched a FailJob rule.");
    }
    if (failure == null) {
      // One that has ended, perhaps while the operator was away, ended no later than it says.
      failure =
          ofLimits(
              job,
              report,
              status.finished() ? Instant.parse(requireNonNull(status.completionTime())) : now);
    }
    return failure;
  }

  /** Null while the Job may go on, and once it has succeeded. */
  static @Nullable JobFailure of(BatchJob job, SlurmJob slurmJob, JobReport report, Instant now) {
    SlurmJobStatus status = slurmJob.status();
    JobFailure failure = due(job, slurmJob, report, now);
    if (status.outcome() != Phase.Failed) {
      return failure;
    }
    String reason = requireNonNull(status.reason());
    String message = requireNonNull(status.message());
    if (failure != null) {
      return Cause.Cancelled.name().equals(reason)
          ? failure
          : new JobFailure(failure.reason, failure.message + " " + message);
    }
    if (Reason.Invalid.is(reason)) {
      return new JobFailure(Unsupported.REASON, message);
    }
    return new JobFailure(report.failedIndexes().isEmpty() ? reason : "FailedIndexes", message);
  }

  static @Nullable JobFailure ofLimits(BatchJob job, JobReport report, Instant now) {
    if (report.failures() > job.backoffLimit()) {
      return new JobFailure(
          "BackoffLimitExceeded",
          "More attempts have failed than the backoffLimit of " + job.backoffLimit() + " allows.");
    }
    Integer mostFailed = job.object().getSpec().getMaxFailedIndexes();
    if (mostFailed != null && report.failedIndexes().size() > mostFailed) {
      return new JobFailure(
          "MaxFailedIndexesExceeded",
          "More indexes have failed than the maxFailedIndexes of " + mostFailed + " allows.");
    }
    Instant deadline = report.deadline();
    return deadline == null || now.isBefore(deadline)
        ? null
        : new JobFailure(
            "DeadlineExceeded",
            "The Job was active for longer than its activeDeadlineSeconds, which include the time in Slurm's queue.");
  }

  private static @Nullable JobFailure ofChanges(BatchJob job, SlurmJobSpec spec) {
    JobArray array = spec.array();
    boolean same =
        job.isGang()
            ? Objects.equals(spec.request().nodes(), job.completions())
            : array == null || array.selectedIndices().equals(job.indices());
    return same
        ? null
        : new JobFailure(
            Unsupported.REASON,
            "spec.completions: it has changed, and a Slurm job cannot grow or shrink");
  }
}
