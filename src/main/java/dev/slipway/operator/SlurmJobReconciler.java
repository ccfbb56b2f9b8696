package dev.slipway.operator;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.site.SiteFacts;
import dev.slipway.translate.Sources;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.IndexerResourceCache;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jboss.logging.Logger;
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

  private static final Logger LOG = Logger.getLogger(SlurmJobReconciler.class);
  private static final Duration AFTER_CONFLICT = Duration.ofMillis(200);
  private static final Duration AFTER_ERROR = Duration.ofSeconds(3);

  private final KubernetesClient client;
  private final AccessRegistry registry;
  private final Wakeups wakeups;
  private final EventRecorder recorder;
  private final Metrics metrics;
  private final JobStore store;
  private final JobSync sync;
  private @Nullable IndexerResourceCache<SlurmJob> cache;

  SlurmJobReconciler(
      KubernetesClient client,
      AccessRegistry registry,
      Wakeups wakeups,
      EventRecorder recorder,
      Metrics metrics) {
    this.client = client;
    this.registry = registry;
    this.wakeups = wakeups;
    this.recorder = recorder;
    this.metrics = metrics;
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
    Duration again = null;
    try {
      if (context.isPrimaryResourceDeleted()) {
        sync.gone(cached);
      } else {
        again = sync.run(store.latest(cached));
      }
    } catch (KubernetesClientException e) {
      boolean changed =
          e.getCode() == HttpURLConnection.HTTP_CONFLICT
              || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
      LOG.log(changed ? Logger.Level.DEBUG : Logger.Level.WARN, e.getMessage());
      again = changed ? AFTER_CONFLICT : AFTER_ERROR;
    } catch (RuntimeException e) {
      // The SDK's own retries would end, and leave the job unattended.
      LOG.error("A sync of the job failed", e);
      again = AFTER_ERROR;
    }
    wakeDependents(cached);
    return again == null
        ? UpdateControl.noUpdate()
        : UpdateControl.<SlurmJob>noUpdate().rescheduleAfter(again);
  }

  /** Only those that still wait, or the members of a cycle would wake each other for ever. */
  private void wakeDependents(SlurmJob job) {
    if (isSettled(job)) {
      String name = JobIndex.name(job, job.getMetadata().getName());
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
  public Sources sources(SlurmJob job) {
    return new NamespaceSources(client, job.getMetadata().getNamespace());
  }

  @Override
  public void recordEvents(SlurmJob job, List<JobEvent> events) {
    recorder.recordEvents(job, events);
  }

  @Override
  public void statusChanged(SlurmJob before, SlurmJob after) {
    if (after.status().finished() && !before.status().finished()) {
      metrics.finished(after.status());
    }
  }
}
