package dev.slipway.operator.slurmjob;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmService;
import dev.slipway.lifecycle.Dependencies;
import dev.slipway.lifecycle.Hold;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.operator.EventRecorder;
import dev.slipway.operator.JobIndex;
import dev.slipway.operator.NamespaceSources;
import dev.slipway.operator.Retries;
import dev.slipway.operator.Wakeups;
import dev.slipway.operator.kueue.KueueWorkloads;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.operator.logins.AccessRules;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.operator.logins.Login;
import dev.slipway.operator.metrics.Metrics;
import dev.slipway.operator.metrics.NamespaceMetrics;
import dev.slipway.operator.metrics.RestartMetrics;
import dev.slipway.site.SiteFacts;
import dev.slipway.translate.Sources;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.IndexerResourceCache;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link JobSync} whenever a job, its login's view of it, or a job that it depends on
 * changes. The finalizer and every write are its own: the SDK's would come before {@code managedBy}
 * is read, and are not locked.
 */
@ControllerConfiguration(
    name = SlurmJobReconciler.NAME,
    generationAwareEventProcessing = false,
    informer = @Informer(informerListLimit = 500))
public final class SlurmJobReconciler implements Reconciler<SlurmJob>, SyncContext {
  static final String NAME = "slurmjobs";

  private final KubernetesClient client;
  private final AccessRegistry registry;
  private final Wakeups wakeups;
  private final EventRecorder recorder;
  private final Metrics metrics;
  private final NamespaceMetrics namespaceMetrics;
  private final KueueWorkloads workloads;
  private final RestartMetrics restarts;
  private final JobStore store;
  private final JobSync sync;
  private @Nullable IndexerResourceCache<SlurmJob> cache;

  SlurmJobReconciler(
      KubernetesClient client,
      AccessRegistry registry,
      Wakeups wakeups,
      EventRecorder recorder,
      RestartMetrics restarts,
      Metrics metrics,
      NamespaceMetrics namespaceMetrics,
      KueueWorkloads workloads) {
    this.client = client;
    this.registry = registry;
    this.wakeups = wakeups;
    this.recorder = recorder;
    this.metrics = metrics;
    this.namespaceMetrics = namespaceMetrics;
    this.workloads = workloads;
    this.restarts = restarts;
    store = new JobStore(client);
    sync = new JobSync(this, store, InstantSource.system());
  }

  @Override
  public List<EventSource<?, SlurmJob>> prepareEventSources(EventSourceContext<SlurmJob> context) {
    IndexerResourceCache<SlurmJob> jobs = context.getPrimaryCache();
    jobs.addIndexers(JobIndex.ALL);
    cache = jobs;
    metrics.countJobs(jobs::list);
    return List.of(wakeups.jobs.over(jobs));
  }

  @Override
  public UpdateControl<SlurmJob> reconcile(SlurmJob cached, Context<SlurmJob> context) {
    UpdateControl<SlurmJob> next =
        Retries.after(() -> sync(cached, context.isPrimaryResourceDeleted()));
    wakeDependents(cached);
    wakeups.batchJobs.wake(cached.getMetadata().getNamespace(), cached.getMetadata().getName());
    String service = cached.getMetadata().getLabels().get(SlurmService.LABEL);
    if (service != null) {
      wakeups.services.wake(cached.getMetadata().getNamespace(), service);
    }
    return next;
  }

  private @Nullable Duration sync(SlurmJob cached, boolean gone) {
    if (gone) {
      sync.gone(cached);
      return null;
    }
    namespaceMetrics.watch(cached.getMetadata().getNamespace(), requireNonNull(cache));
    Duration again = sync.run(store.latest(cached));
    Duration retry = workloads.sync(store.latest(cached), dependenciesHaveEnded(cached));
    return again == null || (retry != null && retry.compareTo(again) < 0) ? retry : again;
  }

  private boolean dependenciesHaveEnded(SlurmJob job) {
    return job.status().jobId() != null
        || job.getSpec().dependsOn().stream()
            .filter(dependency -> Dependencies.recorded(job, dependency.name()) == null)
            .map(dependency -> sibling(job, dependency.name()))
            .allMatch(other -> other != null && other.status().finished());
  }

  /** Only those that still wait, or the members of a cycle would wake each other for ever. */
  private void wakeDependents(SlurmJob job) {
    if (isSettled(job)) {
      String name = JobIndex.name(job);
      wakeups.jobs.wake(JobIndex.BY_DEPENDENCY, name, dependent -> !isSettled(dependent));
    }
  }

  private static boolean isSettled(SlurmJob job) {
    return job.status().finished() || job.status().jobId() != null;
  }

  @Override
  public Destination destinationOf(SlurmJob job) {
    ClusterAccess access;
    try {
      access = registry.of(job);
    } catch (AccessRules.NoAccess e) {
      return new Unconnected(e.blocker());
    }
    Login login = access.login();
    if (login == null) {
      return new Unconnected(access.blocker());
    }
    login.client().start();
    SiteFacts facts = login.client().facts();
    return facts == null
        ? new Unconnected(access.blocker())
        : new Connected(access, login.client(), facts);
  }

  @Override
  public @Nullable SlurmJob sibling(SlurmJob job, String name) {
    return requireNonNull(cache)
        .get(new ResourceID(name, job.getMetadata().getNamespace()))
        .orElse(null);
  }

  @Override
  public List<SlurmJob> dependents(SlurmJob job) {
    return requireNonNull(cache).byIndex(JobIndex.BY_DEPENDENCY, JobIndex.name(job));
  }

  @Override
  public List<SlurmJob> continuing(SlurmJob job) {
    return requireNonNull(cache).byIndex(JobIndex.CONTINUING, job.getMetadata().getNamespace());
  }

  @Override
  public Hold holdOn(SlurmJob job) {
    return workloads.holdOn(job);
  }

  @Override
  public Sources sources(SlurmJob job) {
    return new NamespaceSources(client, job.getMetadata().getNamespace());
  }

  @Override
  public void recordEvents(SlurmJob job, List<JobEvent> events) {
    recorder.recordEvents(job, events);
  }

  @Override
  public void statusChanged(SlurmJob before, SlurmJob after) {
    if (after.status().recordedOutcome() != null) {
      // An earlier object has counted that run.
      return;
    }
    namespaceMetrics.count(after.getMetadata().getNamespace(), before.status(), after.status());
    restarts.count(before.status(), after.status());
    if (after.status().finished() && !before.status().finished()) {
      metrics.finished(after.status());
    }
  }
}
