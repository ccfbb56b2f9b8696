package dev.slipway.gateway;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Duration;

/** Starts the gateway, and has it finish its requests when it is told to stop. */
public final class GatewayMain {
  /** For the operator and kube-proxy to take this gateway out of the Services. */
  private static final Duration FAREWELL = Duration.ofSeconds(5);

  private GatewayMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    // The libraries' own binding for logs needs Quarkus, which this program does without.
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT %4$s %5$s%6$s%n");
    String namespace = variable("SLIPWAY_NAMESPACE");
    String address = variable("SLIPWAY_GATEWAY_ADDRESS");
    KubernetesClient client = new KubernetesClientBuilder().build();
    Vertx vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(4)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    GatewayLogins logins =
        new GatewayLogins(
            client.secrets().inNamespace(namespace).inform().getStore(),
            namespace,
            new GatewayRefusals(client, namespace));
    RouteWatch watch = RouteWatch.start(client, namespace);
    Routing routing = new Routing(watch, vertx, address, logins, metrics);
    Reporter reporter = new Reporter(client, namespace, variable("HOSTNAME"), address, routing);
    vertx
        .createHttpServer()
        .requestHandler(
            request ->
                request
                    .response()
                    .putHeader("Content-Type", "text/plain; version=0.0.4")
                    .end("/q/metrics".equals(request.path()) ? metrics.scrape() : "up\n"))
        .listen(
            Integer.parseInt(System.getenv().getOrDefault("SLIPWAY_GATEWAY_PORT", "8080")), address)
        .toCompletionStage()
        .toCompletableFuture()
        .join();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(reporter, routing)));
    reporter.run();
  }

  /** Kubernetes sets the limit to this wait. */
  private static void stop(Reporter reporter, Routing routing) {
    try {
      reporter.announceStop();
      routing.closeConnectionsAfterUse();
      Thread.sleep(FAREWELL.toMillis());
      while (routing.isBusy()) {
        Thread.sleep(100);
      }
      reporter.withdraw();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String variable(String name) {
    return requireNonNull(System.getenv(name), name + " is not set");
  }
}
