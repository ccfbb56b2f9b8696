package dev.slipway.kubejob;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.JobArray;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.Commitment;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.lifecycle.RunId;
import dev.slipway.remote.Reason;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Job's whole life, as a function of the Job and of the SlurmJob that has its name. */
public final class JobPolicy {
  private final BatchJob job;
  private final @Nullable JobSite site;
  private final Instant now;

  /** The site is null while the Job's namespace has no cluster. */
  public JobPolicy(BatchJob job, @Nullable JobSite site, Instant now) {
    this.job = job;
    this.site = site;
    this.now = now;
  }

  /**
   * For a Job that is not at rest.
   *
   * @param created whether the Job is known to have had its SlurmJob
   */
  public JobDecision decide(@Nullable SlurmJob namesake, boolean created) {
    if (namesake != null && job.owns(namesake)) {
      return follow(namesake);
    }
    JobReport report = new JobReport(job, null, now);
    JobFailure failure = JobFailure.recorded(job);
    if (failure == null && created) {
      failure =
          new JobFailure(
              "Lost", "The Job's SlurmJob was deleted. A Job runs once, so no other is made.");
    }
    if (failure == null) {
      failure = JobFailure.ofLimits(job, report, now);
    }
    try {
      return failure != null ? report.failed(failure) : begin(namesake, report);
    } catch (Unsupported e) {
      return refused(String.valueOf(e.getMessage()));
    }
  }

  /** For a Job that cannot be translated, or whose SlurmJob the API server has refused. */
  public JobDecision refused(String why) {
    return new JobReport(job, null, now).failed(new JobFailure(Unsupported.REASON, why));
  }

  /**
   * A Job may still be changed while it is suspended, as Kueue does, so its SlurmJob waits until
   * then.
   */
  private JobDecision begin(@Nullable SlurmJob foreign, JobReport report) {
    JobTranslation translation = new JobTranslation(job, requireNonNullElse(site, JobSite.NONE));
    if (site == null && translation.missedAnEntry()) {
      String why =
          "The Job's volumes, GPUs or nodes depend on its SlurmCluster, and its namespace has none yet.";
      return report.ongoing(null, List.of(new JobEvent(true, Reason.NoAccess.name(), why)));
    }
    ObjectNode spec = translation.spec();
    if (job.completions() == 0) {
      return report.complete();
    }
    if (job.held()) {
      return report.ongoing(null, List.of());
    }
    if (foreign != null) {
      String taken = "The SlurmJob " + job.name() + " is not this Job's";
      return isLeftOver(foreign)
          ? report.ongoing(
              null,
              List.of(new JobEvent(false, "NameTaken", taken + "; waiting until it is gone.")))
          : report.failed(
              new JobFailure("NameTaken", taken + ". Delete it, or give the Job another name."));
    }
    ObjectMeta metadata = JobTranslation.metadata(job);
    String runId = requireNonNull(metadata.getAnnotations().get(SlurmJob.RUN_ID));
    return runId.equals(job.annotation(SlurmJob.RUN_ID))
        ? new JobDecision(
            job.status(), new JobDecision.Create(metadata, spec), translation.events(), null)
        : only(new JobDecision.Annotate(Map.of(SlurmJob.RUN_ID, runId)));
  }

  /** As when a Job is deleted and applied again at once. */
  private boolean isLeftOver(SlurmJob foreign) {
    return foreign.isMarkedForDeletion()
        || foreign.getMetadata().getOwnerReferences().stream()
            .anyMatch(owner -> owner.getKind().equals("Job") && owner.getName().equals(job.name()));
  }

  private JobDecision follow(SlurmJob slurmJob) {
    SlurmJobStatus status = slurmJob.status();
    // Nothing is written while it is on its way into Slurm, which keeps that way short.
    // Were it made again after a crash, it would have the same run id, and run nothing twice.
    if (status.phase() == null) {
      return only(changes(slurmJob, false));
    }
    Map<String, String> annotations = toRemember(slurmJob);
    if (!job.object()
        .getMetadata()
        .getAnnotations()
        .entrySet()
        .containsAll(annotations.entrySet())) {
      return only(new JobDecision.Annotate(annotations));
    }
    JobReport report = new JobReport(job, slurmJob, now);
    if (report.meetsSuccessPolicy()) {
      return status.finished() ? report.complete() : report.succeeding(changes(slurmJob, true));
    }
    JobFailure failure = JobFailure.of(job, slurmJob, report, now);
    if (status.finished()) {
      return failure == null ? report.complete() : report.failed(failure);
    }
    return failure == null
        ? report.ongoing(changes(slurmJob, false), JobEvents.of(job, slurmJob))
        : report.failing(failure, changes(slurmJob, true));
  }

  /**
   * What the Job keeps of its run, since a backup of the Job may be restored without its SlurmJob.
   */
  private Map<String, String> toRemember(SlurmJob slurmJob) {
    Map<String, String> annotations =
        new HashMap<>(
            Map.of(BatchJob.CREATED, job.uid(), SlurmJob.RUN_ID, RunId.current(slurmJob)));
    Commitment.ANNOTATIONS.forEach(
        name -> annotations.compute(name, (any, none) -> slurmJob.annotation(name)));
    return annotations;
  }

  /** What the SlurmJob must be told, or null. The UID keeps the patch from reaching a successor. */
  private JobDecision.@Nullable Patch changes(SlurmJob slurmJob, boolean cancel) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    JobArray array = slurmJob.getSpec().array();
    if (cancel && slurmJob.annotation(SlurmJob.CANCEL) == null) {
      patch.withObject("/metadata/annotations").put(SlurmJob.CANCEL, "job");
    }
    if (!cancel && job.held() != slurmJob.getSpec().suspended()) {
      patch.withObject("/spec").put("suspend", job.held());
    }
    if (!cancel
        && !job.held()
        && array != null
        && !Objects.equals(array.maxRunning(), JobTranslation.maxRunning(job))) {
      patch.withObject("/spec/array").put("maxRunning", JobTranslation.maxRunning(job));
    }
    if (patch.isEmpty()) {
      return null;
    }
    patch.withObject("/metadata").put("uid", slurmJob.getMetadata().getUid());
    return new JobDecision.Patch(patch);
  }

  private JobDecision only(JobDecision.@Nullable Write write) {
    return new JobDecision(job.status(), write, List.of(), null);
  }
}
