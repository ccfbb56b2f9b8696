package dev.slipway.operator;

import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.IndexerResourceCache;
import jakarta.inject.Singleton;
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
final class Wakeups {
  final Source<SlurmJob> jobs = new Source<>();
  final Source<Job> batchJobs = new Source<>();
  final Source<SlurmCluster> clusters = new Source<>();

  /** Wakes the job whose directory has this key. */
  void run(String key) {
    jobs.wake(JobIndex.BY_KEY, key, job -> true);
  }

  /** Wakes every cluster, and every job that is not at rest. */
  void everything() {
    clusters.wakeAll(cluster -> true);
    jobs.wakeAll(job -> !job.status().finished() || job.isMarkedForDeletion());
  }

  /** The wake-ups of one kind of object. Until its reconciler has started there are none. */
  static final class Source<P extends HasMetadata> extends AbstractEventSource<Void, P> {
    private volatile @Nullable IndexerResourceCache<P> cache;

    Source() {
      super(Void.class);
    }

    Source<P> over(IndexerResourceCache<P> objects) {
      cache = objects;
      return this;
    }

    void wake(String index, String key, Predicate<P> which) {
      IndexerResourceCache<P> objects = cache;
      if (objects != null && isRunning()) {
        objects.byIndex(index, key).stream().filter(which).forEach(this::wake);
      }
    }

    void wake(String namespace, String name) {
      P object = get(namespace, name);
      if (object != null) {
        wake(object);
      }
    }

    @Nullable P get(String namespace, String name) {
      IndexerResourceCache<P> objects = cache;
      return objects == null || !isRunning()
          ? null
          : objects.get(new ResourceID(name, namespace)).orElse(null);
    }

    boolean has(String index, String key) {
      IndexerResourceCache<P> objects = cache;
      return objects != null && isRunning() && !objects.byIndex(index, key).isEmpty();
    }

    /** The values that the cached objects have of something, or null until there is a cache. */
    @Nullable Set<String> collect(Function<P, Stream<String>> values) {
      IndexerResourceCache<P> objects = cache;
      return objects == null || !isRunning()
          ? null
          : objects.list().flatMap(values).collect(Collectors.toSet());
    }

    void wakeAll(Predicate<P> which) {
      IndexerResourceCache<P> objects = cache;
      if (objects != null && isRunning()) {
        objects.list(which).forEach(this::wake);
      }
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
