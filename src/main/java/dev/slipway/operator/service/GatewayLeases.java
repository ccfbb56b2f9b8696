package dev.slipway.operator.service;

import dev.slipway.api.SlurmService;
import dev.slipway.service.GatewayReport;
import dev.slipway.service.GatewayView;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The gateways' reports. Their age is judged by this process's clock alone. */
final class GatewayLeases implements ResourceEventHandler<Lease> {
  private static final Duration LIFE = GatewayReport.HEARTBEAT.multipliedBy(4);

  private record Heard(GatewayReport report, Instant at) {}

  private final KubernetesClient client;
  private final String namespace;
  private final Consumer<String> changed;
  private final Map<String, Heard> heard = new ConcurrentHashMap<>();

  /** The consumer gets the UID of each service of which there is news. */
  GatewayLeases(KubernetesClient client, String namespace, Consumer<String> changed) {
    this.client = client;
    this.namespace = namespace;
    this.changed = changed;
  }

  void start() {
    client
        .leases()
        .inNamespace(namespace)
        .withLabel(GatewayReport.KEY)
        .inform(this)
        .getStore()
        .list()
        .forEach(this::onAdd);
  }

  GatewayView of(SlurmService service) {
    Instant stale = Instant.now().minus(LIFE.multipliedBy(2));
    return new GatewayView(
        service.getMetadata().getUid(),
        heard.values().stream()
            .filter(last -> last.at().isAfter(stale))
            .map(Heard::report)
            .toList());
  }

  /** If all are silent it may be the API server that is away, so one must have outlived it. */
  void buryTheDead() {
    Instant latest =
        heard.values().stream().map(Heard::at).max(Comparator.naturalOrder()).orElse(Instant.now());
    heard.forEach(
        (name, last) -> {
          if (last.at().plus(LIFE).isBefore(latest)) {
            client.leases().inNamespace(namespace).withName(name).delete();
          }
        });
  }

  @Override
  public void onAdd(Lease lease) {
    GatewayReport report =
        client
            .getKubernetesSerialization()
            .unmarshal(
                lease.getMetadata().getAnnotations().get(GatewayReport.KEY), GatewayReport.class);
    Heard before = heard.put(lease.getMetadata().getName(), new Heard(report, Instant.now()));
    report
        .services()
        .forEach(
            (uid, traffic) -> {
              if (before == null
                  || before.report().stopping() != report.stopping()
                  || !traffic.equals(before.report().services().get(uid))) {
                changed.accept(uid);
              }
            });
  }

  @Override
  public void onUpdate(Lease before, Lease after) {
    onAdd(after);
  }

  @Override
  public void onDelete(Lease lease, boolean unknown) {
    Heard last = heard.remove(lease.getMetadata().getName());
    if (last != null) {
      last.report().services().keySet().forEach(changed);
    }
  }
}
