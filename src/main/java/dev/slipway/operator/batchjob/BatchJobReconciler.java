package dev.slipway.operator.batchjob;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJob;
import dev.slipway.kubejob.BatchJob;
import dev.slipway.kubejob.JobDecision;
import dev.slipway.kubejob.JobPolicy;
import dev.slipway.kubejob.JobSite;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.operator.EventRecorder;
import dev.slipway.operator.Retries;
import dev.slipway.operator.Wakeups;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.operator.logins.AccessRules;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Carries out {@link JobPolicy} for each batch/v1 Job that names Slipway in its managedBy. */
@ControllerConfiguration(name = "jobs", generationAwareEventProcessing = false)
public final class BatchJobReconciler implements Reconciler<Job> {
  private static final Set<Integer> REFUSALS =
      Set.of(HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_ENTITY_TOO_LARGE, 422);

  /** What this process knows of a Job that is under way, and its object may not show yet. */
  private static final class Notes {
    boolean created;
    List<JobEvent> announced = List.of();
  }

  private final KubernetesClient client;
  private final AccessRegistry registry;
  private final Wakeups wakeups;
  private final EventRecorder recorder;
  private final Map<String, Notes> notesByUid = new ConcurrentHashMap<>();

  BatchJobReconciler(
      KubernetesClient client, AccessRegistry registry, Wakeups wakeups, EventRecorder recorder) {
    this.registry = registry;
    this.client = client;
    this.wakeups = wakeups;
    this.recorder = recorder;
  }

  @Override
  public List<EventSource<?, Job>> prepareEventSources(EventSourceContext<Job> context) {
    return List.of(wakeups.batchJobs.over(context.getPrimaryCache()));
  }

  @Override
  public UpdateControl<Job> reconcile(Job object, Context<Job> context) {
    BatchJob job = new BatchJob(object);
    if (!BatchJob.isOurs(object)) {
      return UpdateControl.noUpdate();
    }
    if (context.isPrimaryResourceDeleted() || job.atRest()) {
      notesByUid.remove(object.getMetadata().getUid());
      return UpdateControl.noUpdate();
    }
    return Retries.after(
        () ->
            sync(
                job,
                notesByUid.computeIfAbsent(object.getMetadata().getUid(), uid -> new Notes())));
  }

  private @Nullable Duration sync(BatchJob job, Notes notes) {
    ObjectMeta metadata = job.object().getMetadata();
    boolean created = notes.created || job.hasCreated();
    SlurmJob namesake = wakeups.jobs.get(metadata.getNamespace(), metadata.getName());
    // The cache is trusted to say that the Job has its own SlurmJob, or has yet to make one.
    if (namesake == null ? created : !job.owns(namesake)) {
      namesake = slurmJob(metadata).get();
    }
    notes.created = created || (namesake != null && job.owns(namesake));
    return carryOut(policy(job).decide(namesake, created), job, notes);
  }

  private JobPolicy policy(BatchJob job) {
    JobSite site;
    try {
      site = registry.of(job.object().getMetadata().getNamespace(), job.cluster()).jobSite();
    } catch (AccessRules.NoAccess e) {
      site = null;
    }
    return new JobPolicy(job, site, Instant.now());
  }

  private @Nullable Duration carryOut(JobDecision decision, BatchJob job, Notes notes) {
    ObjectMeta metadata = job.object().getMetadata();
    if (!decision.status().equals(requireNonNullElse(job.object().getStatus(), new JobStatus()))) {
      client
          .resource(new Job("batch/v1", "Job", metadata, job.object().getSpec(), decision.status()))
          .updateStatus();
    }
    announce(job, decision.events(), notes);
    if (decision.write() instanceof JobDecision.Annotate annotate) {
      Map<String, Object> changes =
          Map.of(
              "resourceVersion",
              metadata.getResourceVersion(),
              "annotations",
              annotate.annotations());
      return sync(
          new BatchJob(
              client
                  .resource(job.object())
                  .patch(PatchContext.of(PatchType.JSON_MERGE), json(Map.of("metadata", changes)))),
          notes);
    } else if (decision.write() instanceof JobDecision.Create create) {
      return create(create, job, notes);
    } else if (decision.write() instanceof JobDecision.Patch patch) {
      slurmJob(metadata).patch(PatchContext.of(PatchType.JSON_MERGE), patch.changes().toString());
    }
    return decision.again();
  }

  /** Sent as it is, and strictly, so that the API server names a mistake in the annotation. */
  private @Nullable Duration create(JobDecision.Create create, BatchJob job, Notes notes) {
    String version = HasMetadata.getApiVersion(SlurmJob.class);
    String path =
        "/apis/%s/namespaces/%s/slurmjobs?fieldValidation=Strict"
            .formatted(version, create.metadata().getNamespace());
    try {
      client.raw(
          path,
          "POST",
          json(
              Map.of(
                  "apiVersion",
                  version,
                  "kind",
                  "SlurmJob",
                  "metadata",
                  create.metadata(),
                  "spec",
                  create.spec())));
      notes.created = true;
      return null;
    } catch (KubernetesClientException e) {
      if (e.getStatus() == null || e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      String why = "Its SlurmJob was refused: " + e.getStatus().getMessage();
      if (REFUSALS.contains(e.getCode())) {
        return carryOut(policy(job).refused(why), job, notes);
      }
      announce(job, List.of(new JobEvent(true, "FailedCreate", why)), notes);
      throw e;
    }
  }

  private void announce(BatchJob job, List<JobEvent> events, Notes notes) {
    if (!events.isEmpty()) {
      recorder.recordEvents(
          job.object(), events.stream().filter(event -> !notes.announced.contains(event)).toList());
      notes.announced = events;
    }
  }

  private Resource<SlurmJob> slurmJob(ObjectMeta job) {
    return client.resources(SlurmJob.class).inNamespace(job.getNamespace()).withName(job.getName());
  }

  private String json(Object value) {
    return client.getKubernetesSerialization().asJson(value);
  }
}
