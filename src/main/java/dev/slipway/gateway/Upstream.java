package dev.slipway.gateway;

import dev.slipway.service.Replica;
import dev.slipway.service.Route;
import dev.slipway.transfer.tunnel.Multiplexer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One replica, as one gateway sees it. Only its service's event loop uses it. */
final class Upstream {
  /** Leaves some of the tunnel's connections for probes, and for those that are closing. */
  private static final int MOST_IN_FLIGHT = Multiplexer.MOST_CONNECTIONS / 2;

  private static final int PROBE_MILLIS = 10_000;
  private static final int FAILURES_TO_UNREADY = 3;
  private static final Duration READY_PERIOD = Duration.ofSeconds(5);
  private static final Duration UNREADY_PERIOD = Duration.ofSeconds(1);
  private static final Duration SICK_AFTER = Duration.ofMinutes(5);

  /** The tunnel ignores it. As a number, it is not looked up. */
  private static final SocketAddress ANYWHERE = SocketAddress.inetSocketAddress(80, "127.0.0.1");

  private final ReplicaLink link;
  private final HttpClient client;
  private final NetClient connector;
  private boolean draining;
  private boolean ready;
  private int inFlight;
  private int failures;
  private boolean probing;
  private Instant nextProbe = Instant.MIN;
  private @Nullable Instant lastWell;
  private @Nullable String complaint;

  Upstream(Vertx vertx, ReplicaLink link) {
    this.link = link;
    // This end closes an idle connection first, or the server would race with the next request.
    client =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setProxyOptions(link.proxy())
                .setConnectTimeout(PROBE_MILLIS)
                .setKeepAliveTimeout(1)
                .setMaxHeaderSize(ServicePort.LONGEST_HEAD)
                .setMaxChunkSize(1 << 16),
            new PoolOptions().setHttp1MaxSize(MOST_IN_FLIGHT + 1).setCleanerPeriod(250));
    connector =
        vertx.createNetClient(
            new NetClientOptions().setProxyOptions(link.proxy()).setConnectTimeout(PROBE_MILLIS));
    link.start();
  }

  void follow(Route.Backend backend) {
    draining = backend.draining();
    link.follow(backend);
  }

  boolean hasRoom() {
    return health() == Replica.Health.READY && inFlight < MOST_IN_FLIGHT;
  }

  int inFlight() {
    return inFlight;
  }

  Replica.Health health() {
    if (draining) {
      return inFlight == 0 ? Replica.Health.DRAINED : Replica.Health.UNKNOWN;
    }
    if (ready && link.isUp()) {
      return Replica.Health.READY;
    }
    return lastWell != null && lastWell.plus(SICK_AFTER).isBefore(Instant.now())
        ? Replica.Health.SICK
        : Replica.Health.UNKNOWN;
  }

  String trouble() {
    return complaint != null && link.isUp() ? complaint : link.trouble();
  }

  /** It is in flight until {@link #finish}. If this fails, nothing has reached the replica. */
  Future<HttpClientRequest> begin(HttpMethod method, String uri) {
    inFlight++;
    return request(method, uri).onFailure(failure -> ready = false);
  }

  void finish() {
    inFlight--;
  }

  /** Probes the replica, if that is due. */
  void tend(@Nullable String path, Runnable whenReady) {
    Instant now = Instant.now();
    if (!link.isUp()) {
      ready = false;
      // A successor would be no easier to reach.
      lastWell = lastWell == null ? null : now;
    } else if (!probing
        && !draining
        && now.isAfter(ready ? nextProbe.plus(READY_PERIOD) : nextProbe)) {
      probing = true;
      probe(path)
          .onComplete(
              result -> {
                settle(result.succeeded());
                whenReady.run();
              });
    }
  }

  void close() {
    client.close();
    connector.close();
    try {
      link.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void settle(boolean passed) {
    probing = false;
    nextProbe = Instant.now().plus(UNREADY_PERIOD);
    failures = passed ? 0 : failures + 1;
    ready = passed || (ready && failures < FAILURES_TO_UNREADY);
    if (passed) {
      lastWell = Instant.now();
    }
  }

  private Future<?> probe(@Nullable String path) {
    if (path == null) {
      return connector.connect(ANYWHERE).onSuccess(NetSocket::close);
    }
    return request(HttpMethod.GET, path)
        .onFailure(failure -> complaint = null)
        .compose(
            request -> {
              complaint = "GET " + path + " is not answered";
              request.putHeader("Host", "localhost").putHeader("Connection", "close");
              return request.idleTimeout(PROBE_MILLIS).send();
            })
        .compose(
            answer -> {
              complaint = "GET " + path + " is answered with " + answer.statusCode();
              return answer.statusCode() < 400
                  ? Future.succeededFuture()
                  : Future.failedFuture(complaint);
            });
  }

  private Future<HttpClientRequest> request(HttpMethod method, String uri) {
    return client.request(
        new RequestOptions()
            .setHost(ANYWHERE.host())
            .setPort(ANYWHERE.port())
            .setMethod(method)
            .setURI(uri));
  }
}
