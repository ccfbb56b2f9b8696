package dev.slipway.operator;

import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Whether this replica is the one that reconciles. One that loses the lead halts. */
@Singleton
public final class Leadership {
  private static final String LEASE = "slipway-api-leader";

  private final KubernetesClient client;
  private final Settings settings;
  private final Semaphore news = new Semaphore(0);
  private volatile boolean leads;

  Leadership(KubernetesClient client, Settings settings) {
    this.client = client;
    this.settings = settings;
    leads = !settings.leaderElection();
  }

  /** Where the leader last said that its aggregated API listens. */
  public Optional<InetSocketAddress> address() {
    return Optional.ofNullable(
            client.leases().inNamespace(settings.namespace()).withName(LEASE).get())
        .map(lease -> lease.getSpec().getHolderIdentity().split(" ", -1))
        .map(words -> new InetSocketAddress(words[0], Integer.parseInt(words[1])));
  }

  /** Tells the other replicas, if this one leads and they do not know. */
  public void announce(InetSocketAddress own) {
    if (leads && settings.leaderElection() && !address().equals(Optional.of(own))) {
      LeaseBuilder lease = new LeaseBuilder().withNewMetadata().withName(LEASE).endMetadata();
      lease.withNewSpec().withHolderIdentity(own.getHostString() + " " + own.getPort()).endSpec();
      client
          .leases()
          .inNamespace(settings.namespace())
          .resource(lease.build())
          .forceConflicts()
          .serverSideApply();
    }
  }

  /** Sleeps, but wakes when this replica takes the lead. */
  public void awaitNews(Duration longest) throws InterruptedException {
    if (news.tryAcquire(longest.toMillis(), TimeUnit.MILLISECONDS)) {
      news.drainPermits();
    }
  }

  public boolean leads() {
    return leads;
  }

  void take() {
    leads = true;
    news.release();
  }
}
