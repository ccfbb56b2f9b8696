package dev.slipway.operator.apiserver;

import dev.slipway.operator.Leadership;
import dev.slipway.operator.Settings;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Serves the aggregated API on every replica, leader or not, once its APIService exists. Nothing
 * that goes wrong here touches jobs.
 */
@Singleton
final class AggregatedApi {
  private static final Logger LOG = Logger.getLogger(AggregatedApi.class);
  private static final Duration TURN = Duration.ofSeconds(10);
  private static final Duration TURN_AFTER_RACE = Duration.ofMillis(500);

  private final KubernetesClient client;
  private final Registration registration;
  private final Routes routes;
  private final Leadership leadership;
  private final LeaderRelay relay;
  private final String address;
  private final int port;
  private volatile @Nullable Listener listener;
  private @Nullable Thread upkeep;
  private String told = "";

  AggregatedApi(
      KubernetesClient client,
      Routes routes,
      Settings settings,
      Leadership leadership,
      LeaderRelay relay,
      @ConfigProperty(name = "slipway.api.address", defaultValue = "127.0.0.1") String address,
      @ConfigProperty(name = "slipway.api.port", defaultValue = "8443") int port) {
    this.client = client;
    this.registration = new Registration(client, settings.namespace());
    this.routes = routes;
    this.port = port;
    this.leadership = leadership;
    this.relay = relay;
    this.address = address;
  }

  void start(@Observes StartupEvent event) {
    Duration pause = turn(); // Before the replica is ready, so that ready means serving.
    upkeep = Daemons.start("upkeep", () -> keepServing(pause));
  }

  void stop(@Observes ShutdownEvent event) throws IOException {
    if (upkeep != null) {
      upkeep.interrupt();
    }
    Listener open = listener;
    if (open != null) {
      open.close();
    }
  }

  private void keepServing(Duration firstPause) throws InterruptedException {
    for (Duration pause = firstPause; ; pause = turn()) {
      leadership.awaitNews(pause);
    }
  }

  /** Returns the pause before the next turn. */
  private Duration turn() {
    String state;
    try {
      state = renew();
    } catch (GeneralSecurityException | IOException | RuntimeException e) {
      if (e instanceof KubernetesClientException refusal && refusal.getCode() == 409) {
        return TURN_AFTER_RACE;
      }
      state = "cannot be kept up, which does not affect jobs: " + e.getMessage();
    }
    if (!state.equals(told)) {
      LOG.infof("The aggregated API %s", state);
      told = state;
    }
    return TURN;
  }

  private String renew() throws GeneralSecurityException, IOException {
    Optional<ServingCertificate> serving = registration.renew();
    if (serving.isEmpty()) {
      return "has no APIService, so kubectl slurm can only submit, import and wait";
    }
    FrontProxy proxy = FrontProxy.published(client);
    relay.use(serving.get());
    Listener open = listener;
    if (open == null) {
      listener = new Listener(port, serving.get(), proxy, routes::handle);
      registration.announce();
    } else {
      open.use(serving.get(), proxy);
    }
    leadership.announce(new InetSocketAddress(address, port));
    return "listens on port " + port;
  }
}
