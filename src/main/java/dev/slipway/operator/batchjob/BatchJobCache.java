package dev.slipway.operator.batchjob;

import dev.slipway.kubejob.BatchJob;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.ArrayList;

/**
 * The API server cannot select Jobs by managedBy, so all are watched. Of those that are not ours,
 * this keeps only what the informer needs to notice a change.
 */
public final class BatchJobCache extends BasicItemStore<Job> {
  public BatchJobCache() {
    super(Cache::metaNamespaceKeyFunc);
  }

  @Override
  public Job put(String key, Job job) {
    ObjectMeta metadata = job.getMetadata();
    if (BatchJob.isOurs(job)) {
      metadata.setManagedFields(new ArrayList<>());
      return super.put(key, job);
    }
    Job stub = new Job();
    stub.setMetadata(new ObjectMeta());
    stub.getMetadata().setNamespace(metadata.getNamespace());
    stub.getMetadata().setName(metadata.getName());
    stub.getMetadata().setResourceVersion(metadata.getResourceVersion());
    return super.put(key, stub);
  }
}
