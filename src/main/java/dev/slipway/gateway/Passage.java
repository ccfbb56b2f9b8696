package dev.slipway.gateway;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.NetSocket;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * One request, from its arrival to the end of its answer. Bodies stream at the slower side's pace.
 */
final class Passage {
  /** Headers about one connection, which a proxy does not pass on. */
  private static final Set<String> HOP_BY_HOP =
      Set.of(
          "connection",
          "keep-alive",
          "proxy-connection",
          "proxy-authorization",
          "te",
          "trailer",
          "transfer-encoding",
          "upgrade",
          "expect");

  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final ServiceMeters meters;
  private final BooleanSupplier closing;
  private final Promise<Void> ended = Promise.promise();
  private final long arrived = System.nanoTime();

  /** The supplier says whether the gateway is stopping. */
  Passage(HttpServerRequest request, ServiceMeters meters, BooleanSupplier closing) {
    this.request = request.pause();
    this.response = request.response();
    this.meters = meters;
    this.closing = closing;
    response.closeHandler(any -> ended.tryComplete());
  }

  Future<Void> ended() {
    return ended.future();
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - arrived);
  }

  /** Answers in the form that OpenAI's clients, and people, can read. */
  void refuse(int status, String message) {
    if (ended.tryComplete()) {
      meters.answered(status, age().toNanos());
      if (status == 429 || status == 503) {
        response.putHeader("Retry-After", "5");
      }
      response.setStatusCode(status).putHeader("Content-Type", "application/json");
      if (closing.getAsBoolean()) {
        response.putHeader("Connection", "close");
      }
      response.end(
          JsonObject.of("error", JsonObject.of("message", message, "code", status)).encode());
      request.resume();
    }
  }

  /**
   * Completes with the answer's end. It fails only if nothing was sent, so another may be tried.
   */
  Future<Void> sendTo(Upstream upstream) {
    return upstream.begin(request.method(), request.uri()).compose(this::send);
  }

  private Future<Void> send(HttpClientRequest onward) {
    onward.exceptionHandler(seenByTheAnswer -> {});
    if (ended().isComplete()) {
      onward.reset();
      return ended();
    }
    response.closeHandler(
        any -> {
          ended.tryComplete();
          onward.connection().close();
        });
    copy(request.headers(), onward.headers());
    onward.headers().add("X-Forwarded-For", request.remoteAddress().hostAddress());
    if (request.headers().contains("Upgrade", "websocket", true)) {
      onward.putHeader("Connection", "Upgrade").putHeader("Upgrade", "websocket").connect();
      request.resume();
    } else if (request.headers().contains("Transfer-Encoding")
        || request.headers().contains("Content-Length")) {
      onward.setChunked(!request.headers().contains("Content-Length"));
      request.pipe().endOnFailure(false).to(onward);
    } else {
      onward.end();
      request.resume();
    }
    onward
        .response()
        .onSuccess(this::answer)
        .onFailure(
            failure ->
                refuse(502, "The replica was lost before it answered: " + failure.getMessage()));
    return ended();
  }

  private void answer(HttpClientResponse answer) {
    if (ended().isComplete()) {
      return;
    }
    meters.answered(answer.statusCode(), age().toNanos());
    response.setStatusCode(answer.statusCode());
    if (answer.statusCode() == 101) {
      response.headers().addAll(answer.headers());
      join(answer.netSocket());
      return;
    }
    copy(answer.headers(), response.headers());
    // The client would keep the connection for as long as this says.
    answer.headers().remove("Keep-Alive");
    boolean last = closing.getAsBoolean();
    if (last) {
      response.putHeader("Connection", "close");
    }
    if (!answer.headers().contains("Content-Length") && hasBody(answer.statusCode())) {
      response.setChunked(true).write(Buffer.buffer());
    }
    answer
        .pipe()
        .endOnFailure(false)
        .to(response)
        .onComplete(
            piped -> {
              // An answer that was cut must not look whole.
              if (piped.failed() || last) {
                request.connection().close();
              }
              if (piped.failed() || !request.isEnded()) {
                answer.request().connection().close();
              }
              ended.tryComplete();
            });
  }

  private boolean hasBody(int status) {
    return status != 204 && status != 304 && !request.method().name().equals("HEAD");
  }

  private void join(NetSocket replica) {
    replica.pause();
    request
        .toNetSocket()
        .compose(caller -> Future.join(caller.pipeTo(replica), replica.pipeTo(caller)))
        .onComplete(
            any -> {
              replica.close();
              ended.tryComplete();
            });
  }

  private static void copy(MultiMap from, MultiMap to) {
    for (Map.Entry<String, String> header : from) {
      if (!HOP_BY_HOP.contains(header.getKey().toLowerCase(Locale.ROOT))) {
        to.add(header.getKey(), header.getValue());
      }
    }
  }
}
