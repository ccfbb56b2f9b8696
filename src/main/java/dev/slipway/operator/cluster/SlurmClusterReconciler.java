package dev.slipway.operator.cluster;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.slipway.api.Conditions;
import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmClusterStatus;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.operator.EventRecorder;
import dev.slipway.operator.JobIndex;
import dev.slipway.operator.Wakeups;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.operator.logins.Login;
import dev.slipway.operator.logins.RefusedLogins;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.run.JobDirectory;
import dev.slipway.site.OtherGate;
import dev.slipway.site.SiteClient;
import dev.slipway.site.SiteFacts;
import dev.slipway.translate.container.ContainerRuntime;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts a cluster's logins, and reports what they find. */
@ControllerConfiguration(name = "slurmclusters", generationAwareEventProcessing = false)
public final class SlurmClusterReconciler implements Reconciler<SlurmCluster> {
  private static final Logger LOG = Logger.getLogger(SlurmClusterReconciler.class);
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final KubernetesClient client;
  private final AccessRegistry registry;
  private final Wakeups wakeups;
  private final EventRecorder recorder;

  SlurmClusterReconciler(
      KubernetesClient client, AccessRegistry registry, Wakeups wakeups, EventRecorder recorder) {
    this.recorder = recorder;
    this.client = client;
    this.registry = registry;
    this.wakeups = wakeups;
  }

  @Override
  public List<EventSource<?, SlurmCluster>> prepareEventSources(
      EventSourceContext<SlurmCluster> context) {
    return List.of(wakeups.clusters.over(context.getPrimaryCache()));
  }

  @Override
  public UpdateControl<SlurmCluster> reconcile(
      SlurmCluster cluster, Context<SlurmCluster> context) {
    List<ClusterAccess> entries = registry.on(cluster.getMetadata().getName());
    entries.stream()
        .map(ClusterAccess::login)
        .filter(Objects::nonNull)
        .map(Login::client)
        .forEach(SiteClient::start);
    boolean outOfDate =
        entries.size() != cluster.getSpec().access().size()
            || entries.stream()
                .anyMatch(
                    entry ->
                        !entry
                            .cluster()
                            .getMetadata()
                            .getGeneration()
                            .equals(cluster.getMetadata().getGeneration()));
    // Each login's first answer or failure brings another pass.
    if (outOfDate
        || entries.stream().anyMatch(entry -> entry.facts() == null && entry.blocker() == null)) {
      return UpdateControl.noUpdate();
    }
    Set<String> stranded = stranded(cluster);
    SlurmClusterStatus status =
        status(
            cluster, entries.stream().filter(entry -> !entry.isSelfService()).toList(), stranded);
    try {
      if (!status.equals(cluster.getStatus())) {
        SlurmCluster update = new SlurmCluster();
        update.setMetadata(cluster.getMetadata());
        update.setStatus(status);
        client.resource(update).updateStatus();
        recorder.recordEvents(cluster, news(cluster.getStatus(), status));
      }
      return stranded.isEmpty()
          ? UpdateControl.noUpdate()
          : UpdateControl.<SlurmCluster>noUpdate().rescheduleAfter(RETRY.multipliedBy(5));
    } catch (KubernetesClientException e) {
      LOG.logf(
          e.getCode() == HttpURLConnection.HTTP_CONFLICT ? Logger.Level.DEBUG : Logger.Level.WARN,
          "The status of SlurmCluster %s was not written: %s",
          cluster.getMetadata().getName(),
          e.getMessage());
      return UpdateControl.<SlurmCluster>noUpdate().rescheduleAfter(RETRY);
    }
  }

  /** The jobs that Slurm has, and that no entry lets the operator follow. */
  private Set<String> stranded(SlurmCluster cluster) {
    Set<String> names =
        wakeups.jobs.collect(
            job ->
                Stream.of(JobIndex.name(job))
                    .filter(any -> cluster.getMetadata().getName().equals(job.status().cluster()))
                    .filter(any -> job.status().jobId() != null && !job.status().finished())
                    .filter(any -> !registry.admits(job)));
    return new TreeSet<>(requireNonNullElse(names, Set.of()));
  }

  private static List<JobEvent> news(
      @Nullable SlurmClusterStatus before, SlurmClusterStatus after) {
    return after.logins().stream()
        .filter(login -> !login.ready() && (before == null || !before.logins().contains(login)))
        .map(login -> new JobEvent(true, login.reason(), login.user() + ": " + login.message()))
        .toList();
  }

  private static SlurmClusterStatus status(
      SlurmCluster cluster, List<ClusterAccess> entries, Set<String> stranded) {
    SlurmClusterStatus stored =
        requireNonNullElse(
            cluster.getStatus(),
            new SlurmClusterStatus(null, null, null, List.of(), null, List.of(), null));
    String version = stored.slurmVersion();
    String profile = stored.profile();
    String runtime = stored.runtime();
    Set<SlurmClusterStatus.LoginHealth> logins = new LinkedHashSet<>();
    for (ClusterAccess entry : entries) {
      BlockingCondition blocker = entry.blocker();
      SiteFacts facts = entry.facts();
      try {
        if (facts != null) {
          version = facts.slurmVersion();
          profile = entry.profile(facts).name();
          runtime =
              Optional.ofNullable(
                      entry.site(facts, new JobDirectory(facts.stateDir(), "")).runtime())
                  .map(ContainerRuntime::name)
                  .orElse("None");
        }
      } catch (IllegalArgumentException e) {
        blocker = ClusterAccess.misconfigured(e);
      }
      logins.add(
          blocker == null
              ? new SlurmClusterStatus.LoginHealth(
                  entry.user(), true, "Connected", "The login works.")
              : new SlurmClusterStatus.LoginHealth(
                  entry.user(), false, blocker.reason().name(), blocker.message()));
    }
    Optional<SlurmClusterStatus.LoginHealth> ailing =
        logins.stream().filter(login -> !login.ready()).findFirst();
    Condition ready =
        Conditions.of(
            stored.conditions(),
            "Ready",
            ailing.isEmpty(),
            ailing.map(SlurmClusterStatus.LoginHealth::reason).orElse("Connected"),
            ailing.map(login -> login.user() + ": " + login.message()).orElse("Every login works."),
            Instant.now());
    Stream<Condition> refusals =
        entries.stream()
            .map(ClusterAccess::login)
            .filter(Objects::nonNull)
            .distinct()
            .flatMap(login -> RefusedLogins.condition(cluster, login, Instant.now()).stream());
    Condition withoutAccess =
        Conditions.of(
            stored.conditions(),
            "JobsWithoutAccess",
            true,
            Reason.NoAccess.name(),
            "%d jobs may still hold nodes, and can be neither followed nor cancelled: %s. Put their entry back, with disabled: true."
                .formatted(stranded.size(), stranded.stream().limit(10).collect(joining(", "))),
            Instant.now());
    return new SlurmClusterStatus(
        version,
        profile,
        runtime,
        Stream.of(
                Stream.of(ready),
                outdatedGate(stored, entries).stream(),
                refusals,
                Stream.of(withoutAccess).filter(any -> !stranded.isEmpty()))
            .flatMap(some -> some)
            .toList(),
        cluster.getMetadata().getGeneration(),
        List.copyOf(logins),
        logins.stream().filter(SlurmClusterStatus.LoginHealth::ready).count()
            + "/"
            + logins.size());
  }

  private static Optional<Condition> outdatedGate(
      SlurmClusterStatus stored, List<ClusterAccess> entries) {
    for (ClusterAccess entry : entries) {
      SiteFacts facts = entry.facts();
      OtherGate other = facts == null ? null : facts.otherGate();
      if (other != null) {
        String message =
            "The site has forced a gate on %s, and %s; %s."
                .formatted(entry.user(), other.consequence(), OtherGate.UPDATE);
        return Optional.of(
            Conditions.of(
                stored.conditions(), "GateOutdated", true, "OtherRelease", message, Instant.now()));
      }
    }
    return Optional.empty();
  }
}
