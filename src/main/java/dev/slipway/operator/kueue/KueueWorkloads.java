package dev.slipway.operator.kueue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.kueue.Admission;
import dev.slipway.kueue.Workload;
import dev.slipway.kueue.WorkloadRequest;
import dev.slipway.lifecycle.Hold;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.operator.EventRecorder;
import dev.slipway.operator.Settings;
import dev.slipway.operator.Wakeups;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the Workloads of SlurmJobs, as {@link Admission} decides. They are watched from
 * the first job that names a queue, so a missing Kueue delays no other job.
 */
@Singleton
public final class KueueWorkloads {
  private static final ResourceDefinitionContext WORKLOADS = kind("Workload", "workloads", true);
  private static final ResourceDefinitionContext PRIORITY_CLASSES =
      kind("WorkloadPriorityClass", "workloadpriorityclasses", false);
  private static final String ALL_NAMESPACES = "";
  private static final Duration RETRY = Duration.ofSeconds(5);

  private final KubernetesClient client;
  private final Settings settings;
  private final Wakeups wakeups;
  private final EventRecorder recorder;
  private final Map<String, SharedIndexInformer<GenericKubernetesResource>> informers =
      new ConcurrentHashMap<>();

  KueueWorkloads(
      KubernetesClient client, Settings settings, Wakeups wakeups, EventRecorder recorder) {
    this.client = client;
    this.settings = settings;
    this.wakeups = wakeups;
    this.recorder = recorder;
  }

  /** Throws if the Workload cannot be read: a running job is not stopped on a doubt. */
  public Hold holdOn(SlurmJob job) {
    boolean ending =
        job.status().finished()
            || job.isMarkedForDeletion()
            || job.annotation(SlurmJob.CANCEL) != null;
    return !settings.kueue().enabled() || ending ? Hold.NONE : new Admission(job, find(job)).hold();
  }

  /** Brings the Workload in line with the job's status. Returns how soon to try again, or null. */
  public @Nullable Duration sync(SlurmJob job, boolean mayStart) {
    if (!settings.kueue().enabled()) {
      return null;
    }
    Admission.Change change = new Admission(job, find(job)).next(mayStart, Instant.now());
    if (change instanceof Admission.Enqueue) {
      return enqueue(job);
    } else if (change instanceof Admission.Withdraw) {
      named(job).delete();
    } else if (change instanceof Admission.Report report) {
      client
          .genericKubernetesResources(WORKLOADS)
          .resource(typed(report.updated().json()))
          .updateStatus();
    }
    return null;
  }

  @PreDestroy
  void close() {
    informers.values().forEach(SharedIndexInformer::close);
  }

  private @Nullable Duration enqueue(SlurmJob job) {
    String priorityClass = job.getMetadata().getLabels().get(WorkloadRequest.PRIORITY_CLASS);
    Integer priority = null;
    if (priorityClass != null) {
      GenericKubernetesResource found =
          client.genericKubernetesResources(PRIORITY_CLASSES).withName(priorityClass).get();
      if (found == null) {
        return notQueued(job, "There is no WorkloadPriorityClass \"" + priorityClass + "\".");
      }
      priority = found.<Number>get("value").intValue();
    }
    try {
      ObjectNode workload = WorkloadRequest.of(job, settings.kueue().gpuResource(), priority);
      client.genericKubernetesResources(WORKLOADS).resource(typed(workload)).create();
      return null;
    } catch (KubernetesClientException e) {
      return switch (e.getCode()) {
        case HttpURLConnection.HTTP_CONFLICT -> null;
        case HttpURLConnection.HTTP_NOT_FOUND ->
            notQueued(
                job, "This cluster has no Kueue that serves " + WorkloadRequest.API_VERSION + ".");
        default ->
            notQueued(
                job,
                "The job's Workload cannot be created: "
                    + (e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage()));
      };
    }
  }

  private Duration notQueued(SlurmJob job, String why) {
    recorder.recordEvents(job, List.of(new JobEvent(true, "NotQueued", why)));
    return RETRY;
  }

  private @Nullable Workload find(SlurmJob job) {
    String namespace = job.getMetadata().getNamespace();
    String scope = settings.watchNamespaces().isPresent() ? namespace : ALL_NAMESPACES;
    SharedIndexInformer<GenericKubernetesResource> informer =
        WorkloadRequest.queue(job) == null
            ? informers.get(scope)
            : informers.computeIfAbsent(scope, this::watch);
    GenericKubernetesResource found =
        informer == null
            ? null
            : informer.getStore().getByKey(namespace + "/" + WorkloadRequest.name(job));
    return found == null
        ? null
        : new Workload(client.getKubernetesSerialization().convertValue(found, ObjectNode.class));
  }

  /** Returns once the cache is full, or null if there is no Kueue. */
  private @Nullable SharedIndexInformer<GenericKubernetesResource> watch(String scope) {
    var all = client.genericKubernetesResources(WORKLOADS);
    var ours =
        (scope.equals(ALL_NAMESPACES) ? all.inAnyNamespace() : all.inNamespace(scope))
            .withLabels(WorkloadRequest.OURS);
    try {
      ours.list(new ListOptionsBuilder().withLimit(1L).build());
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return null;
      }
      throw e;
    }
    return ours.inform(
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(GenericKubernetesResource workload) {
            wakeOwner(workload);
          }

          @Override
          public void onUpdate(
              GenericKubernetesResource before, GenericKubernetesResource workload) {
            wakeOwner(workload);
          }

          @Override
          public void onDelete(GenericKubernetesResource workload, boolean finalStateUnknown) {
            wakeOwner(workload);
          }
        });
  }

  private void wakeOwner(GenericKubernetesResource workload) {
    ObjectMeta metadata = workload.getMetadata();
    metadata
        .getOwnerReferences()
        .forEach(owner -> wakeups.jobs.wake(metadata.getNamespace(), owner.getName()));
  }

  private Resource<GenericKubernetesResource> named(SlurmJob job) {
    return client
        .genericKubernetesResources(WORKLOADS)
        .inNamespace(job.getMetadata().getNamespace())
        .withName(WorkloadRequest.name(job));
  }

  private GenericKubernetesResource typed(ObjectNode workload) {
    return client
        .getKubernetesSerialization()
        .convertValue(workload, GenericKubernetesResource.class);
  }

  private static ResourceDefinitionContext kind(String kind, String plural, boolean namespaced) {
    String[] groupAndVersion = WorkloadRequest.API_VERSION.split("/", 2);
    return new ResourceDefinitionContext.Builder()
        .withGroup(groupAndVersion[0])
        .withVersion(groupAndVersion[1])
        .withKind(kind)
        .withPlural(plural)
        .withNamespaced(namespaced)
        .build();
  }
}
