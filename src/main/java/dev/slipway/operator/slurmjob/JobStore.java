package dev.slipway.operator.slurmjob;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The operator's writes to a SlurmJob. Each fails with 409 unless the object is as it was read. */
class JobStore {
  private final KubernetesClient client;

  /** What we last wrote, until the watch has caught up with it. */
  private final Map<String, SlurmJob> written = new ConcurrentHashMap<>();

  JobStore(KubernetesClient client) {
    this.client = client;
  }

  /** The cached object, or our own later version of it. */
  SlurmJob latest(SlurmJob cached) {
    SlurmJob ours =
        written.computeIfPresent(
            cached.getMetadata().getUid(),
            (uid, job) -> version(job) > version(cached) ? job : null);
    return ours != null ? ours : cached;
  }

  void forget(SlurmJob job) {
    written.remove(job.getMetadata().getUid());
  }

  SlurmJob writeStatus(SlurmJob job, SlurmJobStatus status) {
    ObjectMeta meta = job.getMetadata();
    SlurmJob update = new SlurmJob();
    update.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(meta.getNamespace())
            .withName(meta.getName())
            .withResourceVersion(meta.getResourceVersion())
            .build());
    update.setStatus(status);
    return remember(
        client
            .resources(SlurmJob.class)
            .inNamespace(meta.getNamespace())
            .resource(update)
            .updateStatus());
  }

  SlurmJob addFinalizer(SlurmJob job, Map<String, String> annotations) {
    List<String> finalizers =
        Stream.concat(job.getFinalizers().stream(), Stream.of(SlurmJob.FINALIZER))
            .distinct()
            .toList();
    return patch(job, Map.of("finalizers", finalizers, "annotations", annotations));
  }

  SlurmJob removeFinalizer(SlurmJob job) {
    return patch(
        job,
        Map.of(
            "finalizers",
            job.getFinalizers().stream()
                .filter(other -> !other.equals(SlurmJob.FINALIZER))
                .toList()));
  }

  void delete(SlurmJob job) {
    client.resource(job).lockResourceVersion(job.getMetadata().getResourceVersion()).delete();
  }

  private SlurmJob patch(SlurmJob job, Map<String, Object> changes) {
    Map<String, Object> metadata = new HashMap<>(changes);
    metadata.put("resourceVersion", job.getMetadata().getResourceVersion());
    String patch = client.getKubernetesSerialization().asJson(Map.of("metadata", metadata));
    return remember(client.resource(job).patch(PatchContext.of(PatchType.JSON_MERGE), patch));
  }

  private SlurmJob remember(SlurmJob job) {
    written.put(job.getMetadata().getUid(), job);
    return job;
  }

  private static long version(SlurmJob job) {
    return Long.parseLong(job.getMetadata().getResourceVersion());
  }
}
