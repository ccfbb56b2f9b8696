package dev.slipway.operator;

import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmService;
import dev.slipway.kubejob.BatchJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.IndexerResourceCache;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings news from outside Kubernetes to the reconcilers. It is always healthy, as a Slurm outage
 * must leave the operator ready.
 */
@Singleton
public final class Wakeups {
  public final Source<SlurmJob> jobs = new Source<>();
  public final Source<Job> batchJobs = new Source<>();
  public final Source<SlurmService> services = new Source<>();
  public final Source<SlurmCluster> clusters = new Source<>();

  /** Wakes the job whose directory has this key. */
  public void run(String key) {
    jobs.wake(JobIndex.BY_KEY, key, job -> true);
  }

  /** Wakes every cluster, and every job that is not at rest. */
  public void everything() {
    clusters.wakeAll(cluster -> true);
    batchJobs.wakeAll(job -> BatchJob.isOurs(job) && !new BatchJob(job).hasCreated());
    jobs.wakeAll(job -> !job.status().finished() || job.isMarkedForDeletion());
  }

  /** Wakes a namespace's jobs that are not at rest. */
  public void namespace(String name) {
    jobs.wakeAll(
        job ->
            job.getMetadata().getNamespace().equals(name)
                && (!job.status().finished() || job.isMarkedForDeletion()));
  }

  /** The wake-ups of one kind of object. Until its reconciler has started there are none. */
  public static final class Source<P extends HasMetadata> extends AbstractEventSource<Void, P> {
    private volatile @Nullable IndexerResourceCache<P> cache;

    Source() {
      super(Void.class);
    }

    public Source<P> over(IndexerResourceCache<P> objects) {
      cache = objects;
      return this;
    }

    public void wake(String index, String key, Predicate<P> which) {
      indexed(index, key).stream().filter(which).forEach(this::wake);
    }

    public void wake(String namespace, String name) {
      P object = get(namespace, name);
      if (object != null) {
        wake(object);
      }
    }

    public @Nullable P get(String namespace, String name) {
      return objects().flatMap(all -> all.get(new ResourceID(name, namespace))).orElse(null);
    }

    public boolean has(String index, String key) {
      return !indexed(index, key).isEmpty();
    }

    /** The values that the cached objects have of something, or null until there is a cache. */
    public @Nullable Set<String> collect(Function<P, Stream<String>> values) {
      return objects()
          .map(all -> all.list().flatMap(values).collect(Collectors.toSet()))
          .orElse(null);
    }

    public void wakeAll(Predicate<P> which) {
      objects().ifPresent(all -> all.list(which).forEach(this::wake));
    }

    public List<P> indexed(String index, String key) {
      return objects().map(all -> all.byIndex(index, key)).orElse(List.of());
    }

    private Optional<IndexerResourceCache<P>> objects() {
      return isRunning() ? Optional.ofNullable(cache) : Optional.empty();
    }

    private void wake(P object) {
      getEventHandler().handleEvent(new Event(ResourceID.fromResource(object)));
    }

    @Override
    public Set<Void> getSecondaryResources(P primary) {
      return Set.of();
    }
  }
}
