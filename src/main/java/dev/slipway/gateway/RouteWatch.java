package dev.slipway.gateway;

import dev.slipway.service.Route;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The operator's routes, as their ConfigMaps have them now. */
final class RouteWatch implements ResourceEventHandler<ConfigMap> {
  private final KubernetesSerialization json;
  private final Map<String, Route> byName = new ConcurrentHashMap<>();

  private RouteWatch(KubernetesSerialization json) {
    this.json = json;
  }

  static RouteWatch start(KubernetesClient client, String namespace) {
    RouteWatch watch = new RouteWatch(client.getKubernetesSerialization());
    client.configMaps().inNamespace(namespace).withLabel(Route.LABEL).inform(watch);
    return watch;
  }

  Collection<Route> routes() {
    return byName.values();
  }

  @Override
  public void onAdd(ConfigMap map) {
    byName.put(map.getMetadata().getName(), Route.in(map, json));
  }

  @Override
  public void onUpdate(ConfigMap before, ConfigMap after) {
    onAdd(after);
  }

  @Override
  public void onDelete(ConfigMap map, boolean unknown) {
    byName.remove(map.getMetadata().getName());
  }
}
