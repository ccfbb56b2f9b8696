package dev.slipway.operator.service;

import dev.slipway.operator.Settings;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.service.Route;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.UUID;

/** Lets the gateways try a login again after a refusal. Any replica of the operator may. */
@Singleton
public final class GatewayRetries {
  private final KubernetesClient client;
  private final Settings settings;

  GatewayRetries(KubernetesClient client, Settings settings) {
    this.client = client;
    this.settings = settings;
  }

  /** Services that share a login share its refusal, so one of their routes is enough. */
  public void allow(ClusterAccess entry) {
    if (settings.services().enabled()) {
      RouteStore.stored(client, settings.namespace()).stream()
          .filter(route -> route.backends().stream().anyMatch(to -> uses(to.entrance(), entry)))
          .findAny()
          .ifPresent(this::mark);
    }
  }

  private static boolean uses(Route.Entrance entrance, ClusterAccess entry) {
    return Objects.equals(entrance.ssh(), entry.cluster().getSpec().ssh())
        && entrance.user().equals(entry.user())
        && entry
            .keyPlace()
            .equals(new ClusterAccess.KeyPlace(entrance.secretName(), entrance.keyName()));
  }

  private void mark(Route route) {
    client
        .configMaps()
        .inNamespace(settings.namespace())
        .withName(RouteStore.name(route))
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"metadata\": {\"annotations\": {\"%s\": \"%s\"}}}"
                .formatted(Route.RETRY, UUID.randomUUID()));
  }
}
