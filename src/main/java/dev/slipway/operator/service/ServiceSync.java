package dev.slipway.operator.service;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmService;
import dev.slipway.api.SlurmServiceSpec;
import dev.slipway.api.SlurmServiceStatus;
import dev.slipway.operator.EventRecorder;
import dev.slipway.operator.Settings;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.remote.Reason;
import dev.slipway.service.GatewayView;
import dev.slipway.service.Move;
import dev.slipway.service.Replica;
import dev.slipway.service.ReplicaManifest;
import dev.slipway.service.Route;
import dev.slipway.service.Scale;
import dev.slipway.service.ServicePlan;
import dev.slipway.service.ServiceReport;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One round over one service: its plan, its route, its Service and its status. */
final class ServiceSync {
  private final KubernetesClient client;
  private final EventRecorder recorder;
  private final ServiceAccess access;
  private final GatewayLeases gateways;
  private final RouteStore routes;
  private final Exposure exposure;
  private final ServiceTokens tokens;
  private final Map<String, Scale> scales = new ConcurrentHashMap<>();

  ServiceSync(
      KubernetesClient client,
      Settings settings,
      EventRecorder recorder,
      AccessRegistry registry,
      GatewayLeases gateways) {
    this.client = client;
    this.recorder = recorder;
    this.gateways = gateways;
    access = new ServiceAccess(registry);
    routes = new RouteStore(client, settings.namespace());
    exposure = new Exposure(client, settings.watchNamespaces().orElse(List.of()));
    tokens = new ServiceTokens(client);
  }

  void run(SlurmService service, List<SlurmJob> cached) {
    Instant now = Instant.now();
    String uid = service.getMetadata().getUid();
    GatewayView view = gateways.of(service);
    boolean exposed = exposure.claim(service);
    String digest = tokens.digest(service);
    ServiceReport.Obstacle obstacle = obstacle(service, exposed, digest);
    Scale scale =
        scales
            .getOrDefault(uid, new Scale(service.status().desiredReplicas(), now))
            .next(service.getSpec(), view.load(), now);
    scales.put(uid, scale);
    boolean forbidden = obstacle != null && obstacle.reason().equals(ServiceAccess.NOT_ALLOWED);
    int desired = forbidden ? 0 : scale.replicas();
    SlurmServiceStatus status =
        new ServiceReport(service, desired, replicas(cached, view), view, obstacle).status(now);
    Route route = publish(service, cached, digest, status);
    List<String> addresses = view.addresses(route.port());
    if (!exposed) {
      exposure.withdraw(service);
    } else if (!addresses.isEmpty()) {
      exposure.point(service, route.port(), addresses);
    }
    // The cache is trusted only to say that there is nothing to do.
    if (!plan(service, desired, replicas(cached, view), obstacle).isEmpty()) {
      ReplicaJobs jobs = new ReplicaJobs(client, recorder, service);
      List<SlurmJob> live = jobs.list();
      plan(service, desired, replicas(live, view), obstacle)
          .forEach(move -> jobs.carryOut(move, live, now));
    }
    if (!status.equals(service.getStatus())) {
      SlurmService update = new SlurmService();
      update.setMetadata(service.getMetadata());
      update.setStatus(status);
      client.resource(update).updateStatus();
    }
  }

  /** Kubernetes deletes what the service owns. */
  void gone(String uid) {
    routes.remove(uid);
    exposure.forget(uid);
    tokens.forget(uid);
    scales.remove(uid);
  }

  Collection<Route> routes() {
    return routes.all();
  }

  /** Nothing is submitted for a service that could not be called. */
  private static List<Move> plan(
      SlurmService service,
      int desired,
      List<Replica> replicas,
      ServiceReport.@Nullable Obstacle obstacle) {
    boolean recreates = service.getSpec().strategy() == SlurmServiceSpec.Strategy.Recreate;
    return ServicePlan.next(
            desired, ReplicaManifest.revision(service), recreates, replicas, Instant.now())
        .stream()
        .filter(move -> obstacle == null || !(move instanceof Move.Submit))
        .toList();
  }

  private ServiceReport.@Nullable Obstacle obstacle(
      SlurmService service, boolean exposed, @Nullable String digest) {
    ServiceReport.Obstacle ofAccess = access.obstacle(service);
    if (ofAccess != null) {
      return ofAccess;
    }
    if (!exposed) {
      return new ServiceReport.Obstacle(
          "NameTaken", "The Service " + service.getMetadata().getName() + " is another's.");
    }
    return "".equals(digest)
        ? new ServiceReport.Obstacle(
            Reason.WaitingForInput.name(),
            "There is no Secret %s with the key token."
                .formatted(service.getSpec().tokenSecretName()))
        : null;
  }

  private Route publish(
      SlurmService service,
      List<SlurmJob> jobs,
      @Nullable String digest,
      SlurmServiceStatus status) {
    ObjectMeta metadata = service.getMetadata();
    List<Route.Backend> before =
        routes.all().stream()
            .filter(route -> route.uid().equals(metadata.getUid()))
            .flatMap(route -> route.backends().stream())
            .toList();
    Condition available = status.conditions().get(0);
    return routes.put(
        metadata.getUid(),
        exposure::namedPorts,
        port ->
            new Route(
                metadata.getUid(),
                metadata.getNamespace(),
                metadata.getName(),
                port,
                digest,
                Optional.ofNullable(service.getSpec().readinessProbe())
                    .map(SlurmServiceSpec.ReadinessProbe::httpGet)
                    .map(SlurmServiceSpec.HttpGet::path)
                    .orElse(null),
                service.getSpec().holdSeconds(),
                available.getStatus().equals("True") ? "" : available.getMessage(),
                jobs.stream()
                    .flatMap(job -> access.backend(job, before).stream())
                    .sorted(Comparator.comparing(Route.Backend::job))
                    .toList()));
  }

  private static List<Replica> replicas(List<SlurmJob> jobs, GatewayView view) {
    return jobs.stream()
        .map(job -> Replica.of(job, view.health(job.getMetadata().getName())))
        .toList();
  }
}
