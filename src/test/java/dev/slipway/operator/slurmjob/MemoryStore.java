package dev.slipway.operator.slurmjob;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** SlurmJobs in memory. As in the API server, a write fails unless the object is as it was read. */
final class MemoryStore extends JobStore {
  final Map<String, SlurmJob> jobs = new LinkedHashMap<>();
  int writes;
  private int version;

  MemoryStore() {
    super(null);
  }

  SlurmJob create(String name, String spec) {
    SlurmJob job = Manifests.job(spec);
    job.getMetadata().setName(name);
    job.getMetadata().setUid("uid-" + ++version);
    job.getMetadata().setResourceVersion("" + version);
    jobs.put(name, job);
    return job;
  }

  /** Changes a copy, as whoever holds an earlier version must keep that. */
  SlurmJob change(String name, Consumer<SlurmJob> change) {
    SlurmJob old = jobs.get(name);
    if (old == null) {
      return null;
    }
    SlurmJob job = new SlurmJob();
    job.setMetadata(
        new ObjectMetaBuilder(old.getMetadata()).withResourceVersion("" + ++version).build());
    job.setSpec(old.getSpec());
    job.setStatus(old.getStatus());
    change.accept(job);
    jobs.put(name, job);
    if (job.isMarkedForDeletion() && job.getFinalizers().isEmpty()) {
      jobs.remove(name);
    }
    return job;
  }

  void delete(String name) {
    change(name, job -> job.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z"));
  }

  void cancel(String name) {
    change(name, job -> job.getMetadata().getAnnotations().put(SlurmJob.CANCEL, "me"));
  }

  @Override
  SlurmJob writeStatus(SlurmJob job, SlurmJobStatus status) {
    return locked(job, copy -> copy.setStatus(status));
  }

  @Override
  SlurmJob addFinalizer(SlurmJob job, Map<String, String> annotations) {
    return locked(
        job,
        copy -> {
          copy.addFinalizer(SlurmJob.FINALIZER);
          copy.getMetadata().getAnnotations().putAll(annotations);
        });
  }

  @Override
  void delete(SlurmJob job) {
    delete(job.getMetadata().getName());
  }

  @Override
  SlurmJob removeFinalizer(SlurmJob job) {
    return locked(job, copy -> copy.removeFinalizer(SlurmJob.FINALIZER));
  }

  private SlurmJob locked(SlurmJob job, Consumer<SlurmJob> change) {
    if (jobs.get(job.getMetadata().getName()) != job) {
      throw new KubernetesClientException("the object has been modified", 409, null);
    }
    writes++;
    return change(job.getMetadata().getName(), change);
  }
}
