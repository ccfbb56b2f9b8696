package dev.slipway.kueue;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.Hold;
import dev.slipway.remote.Reason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What Kueue means for one SlurmJob. Quota is given back only once the job's status shows that it
 * has stopped, and a job runs only while its Workload is admitted.
 *
 * @param workload null if the job has none
 */
public record Admission(SlurmJob job, @Nullable Workload workload) {

  /** A change to the job's Workload. */
  public sealed interface Change {}

  /** Asks for quota. */
  public record Enqueue() implements Change {}

  /** Deletes the Workload, which gives up its quota or its place in the queue. */
  public record Withdraw() implements Change {}

  /** Stores this status. */
  public record Report(Workload updated) implements Change {}

  /** What keeps the job from running. One that its owner has suspended needs no other reason. */
  public Hold hold() {
    String queue = WorkloadRequest.queue(job);
    if (queue == null
        || job.getSpec().suspended()
        || (workload != null && workload.admitted() && fits(workload))) {
      return Hold.NONE;
    }
    String waiting = "The job waits for Kueue to admit it from the queue " + queue;
    if (workload == null) {
      return new Hold(
          waiting
              + (job.getSpec().dependsOn().isEmpty()
                  ? "."
                  : ", which it joins when the jobs that it depends on have ended."));
    }
    String why =
        workload.holds("QuotaReserved")
            ? ""
            : workload.condition("QuotaReserved").path("message").asText();
    return new Hold(waiting + (why.isEmpty() ? "." : " (Kueue: " + why + ")."));
  }

  /**
   * What is to be done to the Workload, if anything.
   *
   * @param mayStart false while jobs that it depends on have not ended; it would hold their quota
   */
  public @Nullable Change next(boolean mayStart, Instant now) {
    SlurmJobStatus status = job.status();
    boolean queued = WorkloadRequest.queue(job) != null;
    boolean stopped =
        status.phase() == Phase.Suspended && !Reason.SuspendedBySlurm.is(status.reason());
    if (workload == null) {
      return queued
              && mayStart
              && !status.finished()
              && !job.getSpec().suspended()
              && !job.isMarkedForDeletion()
          ? new Enqueue()
          : null;
    }
    if (status.finished()) {
      String reason = status.outcome() == Phase.Succeeded ? "Succeeded" : "Failed";
      return workload.holds("Finished")
          ? null
          : new Report(
              workload.with("Finished", true, reason, requireNonNull(status.message()), now));
    }
    if (!queued
        || (stopped
            && (job.getSpec().suspended() || !fits(workload) || workload.holds("Finished")))) {
      return new Withdraw();
    }
    if (stopped && workload.holds("Evicted") && workload.holds("QuotaReserved")) {
      return new Report(workload.released(now));
    }
    int reclaimable = WorkloadRequest.reclaimable(job, workload.count());
    if (workload.admitted() && reclaimable > workload.reclaimable()) {
      return new Report(workload.withReclaimable(reclaimable));
    }
    // Kueue evicts what is not ready in time, and a wait in Slurm's queue may be longer.
    return workload.admitted() && status.jobId() != null && !workload.holds("PodsReady")
        ? new Report(workload.with("PodsReady", true, "Started", "Slurm has accepted the job", now))
        : null;
  }

  /** Whether it is still for what the job asks. More than that will do once it has its quota. */
  private boolean fits(Workload present) {
    int count = WorkloadRequest.count(job);
    return present.queue().equals(WorkloadRequest.queue(job))
        && (present.holds("QuotaReserved")
            ? job.getSpec().array() == null || present.count() >= count
            : present.count() == count);
  }
}
