package dev.slipway.operator.service;

import dev.slipway.api.SlurmService;
import dev.slipway.operator.EventRecorder;
import dev.slipway.operator.JobIndex;
import dev.slipway.operator.Leadership;
import dev.slipway.operator.Retries;
import dev.slipway.operator.Settings;
import dev.slipway.operator.Wakeups;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.service.Route;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link ServiceSync} when a service, its jobs or its traffic change, and as time passes.
 */
@ControllerConfiguration(name = "slurmservices", generationAwareEventProcessing = false)
public final class SlurmServiceReconciler implements Reconciler<SlurmService> {
  private static final Logger LOG = Logger.getLogger(SlurmServiceReconciler.class);
  private static final Duration TICK = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final Settings settings;
  private final AccessRegistry registry;
  private final Wakeups wakeups;
  private final EventRecorder recorder;
  private final Leadership leadership;
  private final GatewayLeases gateways;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private @Nullable ServiceSync sync;

  SlurmServiceReconciler(
      KubernetesClient client,
      Settings settings,
      AccessRegistry registry,
      Wakeups wakeups,
      EventRecorder recorder,
      Leadership leadership) {
    this.leadership = leadership;
    this.client = client;
    this.settings = settings;
    this.registry = registry;
    this.wakeups = wakeups;
    this.recorder = recorder;
    gateways =
        new GatewayLeases(
            client,
            settings.namespace(),
            uid -> wakeups.services.wakeAll(service -> service.getMetadata().getUid().equals(uid)));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // it runs until the timer is shut down
  public List<EventSource<?, SlurmService>> prepareEventSources(
      EventSourceContext<SlurmService> context) {
    gateways.start();
    timer.scheduleWithFixedDelay(this::tidy, 0, TICK.toSeconds(), TimeUnit.SECONDS);
    return List.of(wakeups.services.over(context.getPrimaryCache()));
  }

  @Override
  public UpdateControl<SlurmService> reconcile(
      SlurmService service, Context<SlurmService> context) {
    return Retries.after(
        () -> {
          String uid = service.getMetadata().getUid();
          if (context.isPrimaryResourceDeleted() || service.isMarkedForDeletion()) {
            sync().gone(uid);
            return null;
          }
          if (wakeups.jobs.isRunning()) {
            sync().run(service, wakeups.jobs.indexed(JobIndex.BY_SERVICE, uid));
          }
          return TICK;
        });
  }

  @PreDestroy
  void close() {
    timer.shutdownNow();
  }

  /** Made when it is first needed, which is once this replica leads. */
  private synchronized ServiceSync sync() {
    if (sync == null) {
      sync = new ServiceSync(client, settings, recorder, registry, gateways);
    }
    return sync;
  }

  /** A service may have been deleted while no operator ran. */
  private void tidy() {
    if (!leadership.leads()) {
      return;
    }
    try {
      ServiceSync made = sync();
      gateways.buryTheDead();
      List<Route> routes = List.copyOf(made.routes());
      Set<String> known = wakeups.services.collect(one -> Stream.of(one.getMetadata().getUid()));
      for (Route route : routes) {
        if (known != null && !known.contains(route.uid())) {
          made.gone(route.uid());
        }
      }
    } catch (RuntimeException e) {
      LOG.warnf("Old routes and gateways were not removed: %s", e.getMessage());
    }
  }
}
