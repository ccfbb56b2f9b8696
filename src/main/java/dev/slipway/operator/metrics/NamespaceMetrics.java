package dev.slipway.operator.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.api.Usage;
import dev.slipway.operator.JobIndex;
import io.javaoperatorsdk.operator.processing.event.source.IndexerResourceCache;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What each namespace's jobs do and use; docs/operating.md describes each metric. Only the leader
 * has them.
 */
@Singleton
public final class NamespaceMetrics {
  private static final Duration[] WAITS =
      LongStream.of(1, 10, 60, 300, 900, 3600, 4 * 3600, 12 * 3600, 24 * 3600, 72 * 3600)
          .mapToObj(Duration::ofSeconds)
          .toArray(Duration[]::new);

  private record Meters(
      Counter succeeded, Counter failed, Counter cpuSeconds, Counter gpuSeconds, Timer queueWait) {}

  private final MeterRegistry registry;
  private final Map<String, Meters> byNamespace = new ConcurrentHashMap<>();

  NamespaceMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  /**
   * Starts a namespace's series at 0, since Prometheus sees no increase in one that begins higher.
   */
  public void watch(String namespace, IndexerResourceCache<SlurmJob> jobs) {
    byNamespace.computeIfAbsent(namespace, any -> register(namespace, jobs));
  }

  public void count(String namespace, SlurmJobStatus before, SlurmJobStatus after) {
    Meters meters = requireNonNull(byNamespace.get(namespace));
    if (after.finished() && !before.finished()) {
      (after.phase() == Phase.Succeeded ? meters.succeeded : meters.failed).increment();
    }
    if (before.startTime() == null && after.startTime() != null && after.submitTime() != null) {
      // The two times are by two machines' clocks.
      long seconds =
          Duration.between(Instant.parse(after.submitTime()), Instant.parse(after.startTime()))
              .toSeconds();
      meters.queueWait.record(Duration.ofSeconds(Math.max(0, seconds)));
    }
    meters.cpuSeconds.increment(growth(before, after, Usage::cpuSeconds));
    meters.gpuSeconds.increment(growth(before, after, Usage::gpuSeconds));
  }

  private Meters register(String namespace, IndexerResourceCache<SlurmJob> jobs) {
    Tags tags = Tags.of("namespace", namespace);
    for (Phase phase : Phase.values()) {
      Gauge.builder(
              "slipway.namespace.jobs",
              () -> jobs.byIndex(JobIndex.BY_PHASE, JobIndex.phase(namespace, phase)).size())
          .description("SlurmJobs by namespace and phase")
          .tags(tags.and("phase", phase.name()))
          .register(registry);
    }
    return new Meters(
        registry.counter("slipway.jobs.finished", tags.and("phase", Phase.Succeeded.name())),
        registry.counter("slipway.jobs.finished", tags.and("phase", Phase.Failed.name())),
        registry.counter("slipway.job.cpu.seconds", tags),
        registry.counter("slipway.job.gpu.seconds", tags),
        Timer.builder("slipway.job.queue.wait")
            .description("From Slurm's acceptance of a job to its first start")
            .tags(tags)
            .serviceLevelObjectives(WAITS)
            .register(registry));
  }

  private static double growth(
      SlurmJobStatus before, SlurmJobStatus after, Function<Usage, @Nullable Long> amount) {
    return (double) Math.max(0, used(after, amount) - used(before, amount));
  }

  private static long used(SlurmJobStatus status, Function<Usage, @Nullable Long> amount) {
    return status.usage() == null ? 0 : requireNonNullElse(amount.apply(status.usage()), 0L);
  }
}
