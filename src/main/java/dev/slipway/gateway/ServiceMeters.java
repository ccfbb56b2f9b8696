package dev.slipway.gateway;

import dev.slipway.service.Route;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One service's metrics; docs/operating.md describes each. */
final class ServiceMeters {
  private static final Duration[] BUCKETS =
      LongStream.of(5, 25, 100, 500, 2000, 10_000, 60_000, 600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Tags tags;
  private final Timer latency;
  private final Gauge gauge;
  private final AtomicInteger ready = new AtomicInteger();
  private final Map<Integer, Counter> answers = new HashMap<>();

  ServiceMeters(MeterRegistry registry, Route route) {
    this.registry = registry;
    tags = Tags.of("namespace", route.namespace(), "service", route.name());
    latency =
        Timer.builder("slipway.service.latency")
            .description("From a request's arrival to the head of its answer")
            .tags(tags)
            .serviceLevelObjectives(BUCKETS)
            .register(registry);
    gauge =
        Gauge.builder("slipway.service.ready.replicas", ready::get).tags(tags).register(registry);
  }

  void answered(int status, long nanos) {
    latency.record(nanos, TimeUnit.NANOSECONDS);
    answers
        .computeIfAbsent(
            status,
            any -> registry.counter("slipway.service.requests", tags.and("code", "" + status)))
        .increment();
  }

  void showReady(int replicas) {
    ready.set(replicas);
  }

  void close() {
    Stream.<Meter>concat(Stream.of(latency, gauge), answers.values().stream())
        .forEach(registry::remove);
  }
}
