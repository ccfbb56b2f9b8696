package dev.slipway.gateway;

import static java.util.Objects.requireNonNull;

import dev.slipway.service.GatewayReport;
import dev.slipway.service.Route;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Keeps a {@link ServicePort} for each of the operator's routes. */
final class Routing {
  private static final System.Logger LOG = System.getLogger(Routing.class.getName());

  private final Vertx vertx;
  private final String address;
  private final GatewayLogins logins;
  private final MeterRegistry metrics;
  private final Map<String, ServicePort> ports = new ConcurrentHashMap<>();
  private final Semaphore holdingPlaces = new Semaphore(2 * ServicePort.MOST_HELD);
  private final RouteWatch watch;

  Routing(
      RouteWatch watch, Vertx vertx, String address, GatewayLogins logins, MeterRegistry metrics) {
    this.watch = watch;
    this.vertx = vertx;
    this.address = address;
    this.logins = logins;
    this.metrics = metrics;
  }

  /** Brings the ports in line with the routes, and returns the traffic of those that listen. */
  Map<String, GatewayReport.Traffic> refresh() {
    Map<String, GatewayReport.Traffic> traffic = new TreeMap<>();
    Set<String> wanted = new HashSet<>();
    for (Route route : watch.routes()) {
      String key = route.uid() + ":" + route.port();
      wanted.add(key);
      ServicePort port = ports.computeIfAbsent(key, any -> open(route));
      port.follow(route);
      port.traffic().ifPresent(now -> traffic.put(route.uid(), now));
    }
    for (String key : Set.copyOf(ports.keySet())) {
      if (!wanted.contains(key)) {
        requireNonNull(ports.remove(key)).close();
      }
    }
    return traffic;
  }

  void closeConnectionsAfterUse() {
    ports.values().forEach(ServicePort::closeConnectionsAfterUse);
  }

  boolean isBusy() {
    return ports.values().stream().anyMatch(ServicePort::isBusy);
  }

  private ServicePort open(Route route) {
    ServicePort port =
        new ServicePort(route, address, logins, holdingPlaces, new ServiceMeters(metrics, route));
    vertx
        .deployVerticle(port)
        .onFailure(
            failure ->
                LOG.log(
                    System.Logger.Level.ERROR,
                    "Port " + route.port() + " cannot be served",
                    failure));
    return port;
  }
}
