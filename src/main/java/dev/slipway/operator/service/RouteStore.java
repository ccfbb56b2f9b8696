package dev.slipway.operator.service;

import dev.slipway.service.Route;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The routes' ConfigMaps. Each is named after its port, so no two services can have the same. */
final class RouteStore {
  private static final int FIRST_PORT = 20_000;
  private static final int PORTS = 10_000;

  private final KubernetesClient client;
  private final String namespace;
  private final Map<String, Route> byUid = new ConcurrentHashMap<>();

  /** Only the leader writes them, so it reads them once. */
  RouteStore(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
    for (ConfigMap map :
        client.configMaps().inNamespace(namespace).withLabel(Route.LABEL).list().getItems()) {
      Route route = Route.in(map, client.getKubernetesSerialization());
      byUid.put(route.uid(), route);
    }
  }

  Collection<Route> all() {
    return byUid.values();
  }

  /** The ports that EndpointSlices still name are asked for only if the service has none yet. */
  synchronized Route put(String uid, Supplier<Set<Integer>> named, IntFunction<Route> onPort) {
    Route before = byUid.get(uid);
    Route route = onPort.apply(before == null ? freePort(named.get()) : before.port());
    if (!route.equals(before)) {
      ConfigMap map =
          new ConfigMapBuilder()
              .withNewMetadata()
              .withName(name(route))
              .addToLabels(Route.LABEL, uid)
              .endMetadata()
              .addToData(Route.KEY, client.getKubernetesSerialization().asJson(route))
              .build();
      // If this write fails, the next one must keep the port, and must not be skipped.
      byUid.put(
          uid,
          new Route(
              uid, route.namespace(), route.name(), route.port(), "", null, 0, "", List.of()));
      client.configMaps().inNamespace(namespace).resource(map).forceConflicts().serverSideApply();
      byUid.put(uid, route);
    }
    return route;
  }

  synchronized void remove(String uid) {
    Route route = byUid.get(uid);
    if (route != null) {
      client.configMaps().inNamespace(namespace).withName(name(route)).delete();
      byUid.remove(uid);
    }
  }

  private int freePort(Set<Integer> named) {
    Set<Integer> taken = new HashSet<>(named);
    byUid.values().forEach(route -> taken.add(route.port()));
    int from = ThreadLocalRandom.current().nextInt(PORTS);
    return IntStream.range(0, PORTS)
        .map(step -> FIRST_PORT + (from + step) % PORTS)
        .filter(port -> !taken.contains(port))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("there are " + PORTS + " services already"));
  }

  private static String name(Route route) {
    return "slipway-route-" + route.port();
  }
}
