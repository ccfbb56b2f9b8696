package dev.slipway.kubejob;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.remote.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What a Job's owner is told of its SlurmJob while that is under way. */
final class JobEvents {
  private static final Set<String> UNREMARKABLE =
      Set.of(
          Reason.Connecting.name(),
          Reason.Submitting.name(),
          Reason.Submitted.name(),
          Reason.Completing.name());

  private JobEvents() {}

  static List<JobEvent> of(BatchJob job, SlurmJob slurmJob) {
    SlurmJobStatus run = slurmJob.status();
    List<JobEvent> events = new ArrayList<>();
    if (run.jobId() != null) {
      events.add(
          new JobEvent(
              false,
              Reason.Submitted.name(),
              "Slurm has accepted the job as " + run.jobId() + "."));
    }
    if (run.failedAttempts() != null) {
      events.add(new JobEvent(true, "AttemptFailed", failures(run)));
    }
    String reason = requireNonNull(run.reason());
    if (!UNREMARKABLE.contains(reason)) {
      // A running array's message changes with each element.
      String message =
          Reason.Running.is(reason) ? "The job is running." : requireNonNull(run.message());
      events.add(new JobEvent(run.phase() == Phase.Pending, reason, message));
    }
    run.conditions().stream()
        .filter(
            condition ->
                condition.getType().equals("Reachable")
                    && condition.getStatus().equals("False")
                    && !condition.getReason().equals(reason))
        .forEach(outage -> events.add(new JobEvent(true, outage.getReason(), outage.getMessage())));
    if (!Objects.equals(job.annotation(BatchJob.SPEC), slurmJob.annotation(BatchJob.SPEC))) {
      events.add(
          new JobEvent(
              true,
              "ChangeIgnored",
              "The annotation "
                  + BatchJob.SPEC
                  + " was read when the SlurmJob was made. To change timeLimit, partition or qos, patch the SlurmJob."));
    }
    return events;
  }

  /** With none of the workload's output, since more people may read Events than logs. */
  private static String failures(SlurmJobStatus run) {
    SlurmJobStatus.Failure failure = run.failure();
    return "Failed attempts so far: %d%s. See kubectl slurm status."
        .formatted(
            run.failedAttempts(),
            failure == null || failure.index() == null
                ? ""
                : ", among them index " + failure.index());
  }
}
