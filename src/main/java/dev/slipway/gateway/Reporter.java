package dev.slipway.gateway;

import dev.slipway.service.GatewayReport;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Writes the gateway's Lease. Requests are served whether or not that works. */
final class Reporter {
  private static final System.Logger LOG = System.getLogger(Reporter.class.getName());
  private static final Duration TICK = Duration.ofMillis(250);

  private final KubernetesClient client;
  private final String namespace;
  private final String name;
  private final String address;
  private final Routing routing;
  private volatile boolean stopping;
  private boolean withdrawn;
  private @Nullable GatewayReport written;
  private Instant due = Instant.MIN;

  Reporter(
      KubernetesClient client, String namespace, String host, String address, Routing routing) {
    this.client = client;
    this.namespace = namespace;
    this.name = "gateway." + host;
    this.address = address;
    this.routing = routing;
  }

  void run() throws InterruptedException {
    while (true) {
      write(new GatewayReport(address, stopping, routing.refresh()));
      Thread.sleep(TICK.toMillis());
    }
  }

  void announceStop() {
    stopping = true;
  }

  synchronized void withdraw() {
    withdrawn = true;
    client.leases().inNamespace(namespace).withName(name).delete();
  }

  private synchronized void write(GatewayReport report) {
    if (withdrawn || (report.equals(written) && Instant.now().isBefore(due))) {
      return;
    }
    written = report;
    due = Instant.now().plus(GatewayReport.HEARTBEAT);
    LeaseBuilder lease = new LeaseBuilder();
    lease
        .withNewMetadata()
        .withName(name)
        .addToLabels(GatewayReport.KEY, "true")
        .addToAnnotations(GatewayReport.KEY, client.getKubernetesSerialization().asJson(report))
        .endMetadata();
    lease
        .withNewSpec()
        .withHolderIdentity(name)
        .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
        .endSpec();
    try {
      client
          .leases()
          .inNamespace(namespace)
          .resource(lease.build())
          .forceConflicts()
          .serverSideApply();
    } catch (KubernetesClientException e) {
      LOG.log(System.Logger.Level.WARNING, "The Lease was not written: {0}", e.getMessage());
    }
  }
}
