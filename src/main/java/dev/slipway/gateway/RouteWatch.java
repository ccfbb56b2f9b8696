package dev.slipway.gateway;

import dev.slipway.service.Route;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The operator's routes, as their ConfigMaps have them now. */
final class RouteWatch implements ResourceEventHandler<ConfigMap> {
  private final KubernetesSerialization json;
  private final Consumer<Route> retry;
  private final Map<String, Route> byName = new ConcurrentHashMap<>();

  private RouteWatch(KubernetesSerialization json, Consumer<Route> retry) {
    this.json = json;
    this.retry = retry;
  }

  /** The consumer gets each route whose logins may be tried again. */
  static RouteWatch start(KubernetesClient client, String namespace, Consumer<Route> retry) {
    RouteWatch watch = new RouteWatch(client.getKubernetesSerialization(), retry);
    client.configMaps().inNamespace(namespace).withLabel(Route.LABEL).inform(watch);
    return watch;
  }

  Collection<Route> routes() {
    return byName.values();
  }

  @Override
  public void onAdd(ConfigMap map) {
    keep(map);
  }

  @Override
  public void onUpdate(ConfigMap before, ConfigMap after) {
    Route route = keep(after);
    if (!Objects.equals(retryMark(before), retryMark(after))) {
      retry.accept(route);
    }
  }

  @Override
  public void onDelete(ConfigMap map, boolean unknown) {
    byName.remove(map.getMetadata().getName());
  }

  private Route keep(ConfigMap map) {
    Route route = Route.in(map, json);
    byName.put(map.getMetadata().getName(), route);
    return route;
  }

  private static @Nullable String retryMark(ConfigMap map) {
    return map.getMetadata().getAnnotations().get(Route.RETRY);
  }
}
