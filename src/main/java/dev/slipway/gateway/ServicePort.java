package dev.slipway.gateway;

import dev.slipway.service.GatewayReport;
import dev.slipway.service.Replica;
import dev.slipway.service.Route;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One service's port: it admits requests, holds them while it must, and picks their replicas. */
final class ServicePort extends AbstractVerticle {
  static final int MOST_HELD = 1000;
  static final int LONGEST_HEAD = 1 << 16;

  private static final int MOST_CONNECTIONS = 4096;
  private static final long STRANGER_MILLIS = 30_000;
  private static final long TICK_MILLIS = 100;

  /**
   * The load is reported as its peak over so many ticks, so that no report misses a short request.
   */
  private static final int PEAK_TICKS = 40;

  private final String address;
  private final GatewayLogins logins;
  private final Semaphore holdingPlaces;
  private final ServiceMeters meters;
  private final Map<String, Upstream> upstreams = new TreeMap<>();
  private final Set<Passage> held = new LinkedHashSet<>();
  private final Set<HttpConnection> connections = new HashSet<>();
  private final Set<HttpConnection> strangers = new HashSet<>();
  private final int[] peaks = new int[PEAK_TICKS];
  private volatile Route route;
  private volatile GatewayReport.@Nullable Traffic traffic;
  private volatile boolean closing;
  private volatile boolean closed;
  private final AtomicInteger load = new AtomicInteger();
  private int tick;
  private int turn;

  /** The semaphore bounds the requests that all services hold together. */
  ServicePort(
      Route route,
      String address,
      GatewayLogins logins,
      Semaphore holdingPlaces,
      ServiceMeters meters) {
    this.route = route;
    this.address = address;
    this.logins = logins;
    this.holdingPlaces = holdingPlaces;
    this.meters = meters;
  }

  @Override
  public void start(Promise<Void> started) {
    HttpServerOptions options =
        new HttpServerOptions()
            .setHttp2ClearTextEnabled(false)
            .setHandle100ContinueAutomatically(true)
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setMaxInitialLineLength(LONGEST_HEAD)
            .setMaxHeaderSize(LONGEST_HEAD)
            .setTcpKeepAlive(true)
            .setAcceptBacklog(MOST_CONNECTIONS);
    vertx
        .createHttpServer(options)
        .connectionHandler(this::connected)
        .exceptionHandler(callerHasGone -> {})
        .requestHandler(this::arrived)
        .listen(route.port(), address)
        .onSuccess(server -> vertx.setPeriodic(TICK_MILLIS, timer -> tend()))
        .<Void>mapEmpty()
        .onComplete(started);
  }

  @Override
  public void stop() {
    List.copyOf(held).forEach(passage -> turnAway(passage, "The service has been deleted."));
    upstreams.values().forEach(Upstream::close);
    meters.close();
  }

  void follow(Route changed) {
    route = changed;
  }

  /** Nothing until it listens. */
  Optional<GatewayReport.Traffic> traffic() {
    return Optional.ofNullable(traffic);
  }

  void closeConnectionsAfterUse() {
    closing = true;
  }

  boolean isBusy() {
    return load.get() > 0;
  }

  void close() {
    closed = true;
  }

  private void connected(HttpConnection connection) {
    strangers.add(connection);
    long timer =
        vertx.setTimer(
            STRANGER_MILLIS,
            any -> {
              if (strangers.contains(connection)) {
                connection.close();
              }
            });
    connection.closeHandler(
        any -> {
          connections.remove(connection);
          strangers.remove(connection);
          vertx.cancelTimer(timer);
        });
    connections.add(connection);
    if (connections.size() > MOST_CONNECTIONS) {
      connection.close();
    }
  }

  private void arrived(HttpServerRequest request) {
    Passage passage = new Passage(request, meters, () -> closing);
    if (!route.admits(request.getHeader("Authorization"))) {
      request.response().putHeader("WWW-Authenticate", "Bearer");
      passage.refuse(401, "Send the service's token as a bearer token.");
      return;
    }
    if (route.tokenDigest() != null) {
      request.headers().remove("Authorization");
    }
    strangers.remove(request.connection());
    peaks[tick] = Math.max(peaks[tick], load.incrementAndGet());
    passage
        .ended()
        .onComplete(
            any -> {
              load.decrementAndGet();
              release(passage);
              // Vert.x does not report the end of a connection that has become a WebSocket.
              if (request.response().getStatusCode() == 101) {
                connections.remove(request.connection());
              }
            });
    dispatch(passage);
  }

  private void dispatch(Passage passage) {
    Upstream upstream = held.isEmpty() ? pick() : null;
    if (upstream != null) {
      send(passage, upstream);
    } else if (held.size() < MOST_HELD && holdingPlaces.tryAcquire()) {
      held.add(passage);
    } else {
      passage.refuse(429, "Too many requests wait for a replica.");
    }
  }

  private void send(Passage passage, Upstream upstream) {
    passage
        .sendTo(upstream)
        .onComplete(
            sent -> {
              upstream.finish();
              if (sent.failed() && !passage.ended().isComplete()) {
                dispatch(passage);
              }
              sendHeld();
            });
  }

  private void sendHeld() {
    for (Upstream upstream; !held.isEmpty() && (upstream = pick()) != null; ) {
      Passage oldest = held.iterator().next();
      release(oldest);
      send(oldest, upstream);
    }
  }

  /** The replica with the fewest requests in flight; equals take turns. */
  private @Nullable Upstream pick() {
    List<Upstream> open = new ArrayList<>(upstreams.values());
    open.removeIf(upstream -> !upstream.hasRoom());
    Collections.rotate(open, turn++);
    return open.stream().min(Comparator.comparing(Upstream::inFlight)).orElse(null);
  }

  private void release(Passage passage) {
    if (held.remove(passage)) {
      holdingPlaces.release();
    }
  }

  private void turnAway(Passage passage, String why) {
    release(passage);
    passage.refuse(503, why);
  }

  private void tend() {
    if (closed) {
      vertx.undeploy(deploymentID());
      return;
    }
    Route now = route;
    followBackends(now);
    upstreams.values().forEach(upstream -> upstream.tend(now.probePath(), this::sendHeld));
    sendHeld();
    held.stream()
        .filter(passage -> passage.age().toSeconds() >= now.holdSeconds())
        .toList()
        .forEach(
            passage ->
                turnAway(passage, ("No replica can take the request. " + now.absence()).strip()));
    tick = (tick + 1) % PEAK_TICKS;
    peaks[tick] = load.get();
    report(now);
  }

  /** A replica that has left the route has ended, or may no longer be reached. */
  private void followBackends(Route now) {
    Map<String, Upstream> gone = new HashMap<>(upstreams);
    for (Route.Backend backend : now.backends()) {
      gone.remove(backend.job());
      upstreams.computeIfAbsent(backend.job(), any -> connect(backend)).follow(backend);
    }
    upstreams.keySet().removeAll(gone.keySet());
    gone.values().forEach(Upstream::close);
  }

  private Upstream connect(Route.Backend backend) {
    try {
      return new Upstream(vertx, new ReplicaLink(backend, logins));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void report(Route now) {
    Map<String, Replica.Health> health = new TreeMap<>();
    Map<String, String> trouble = new TreeMap<>();
    upstreams.forEach(
        (job, upstream) -> {
          health.put(job, upstream.health());
          if (upstream.health() != Replica.Health.READY) {
            trouble.put(job, upstream.trouble());
          }
        });
    meters.showReady(health.size() - trouble.size());
    traffic =
        new GatewayReport.Traffic(now.port(), IntStream.of(peaks).max().orElse(0), health, trouble);
  }
}
