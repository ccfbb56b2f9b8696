package dev.slipway.operator.metrics;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.operator.logins.Login;
import dev.slipway.site.SiteClient;
import dev.slipway.slurm.SbatchAnswer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The operator's Prometheus metrics; docs/operating.md describes each. */
@Singleton
public final class Metrics {
  /** The calls on the login node that reach Slurm, and the program of each. */
  private static final Map<String, String> SLURM_CALLS =
      Map.of(
          "submit",
          "sbatch",
          "queue",
          "squeue",
          "accounting",
          "sacct",
          "control",
          "control",
          "resume",
          "control");

  private final MeterRegistry registry;
  private final MultiGauge logins;

  Metrics(MeterRegistry registry) {
    this.registry = registry;
    logins =
        MultiGauge.builder("slipway.login.up")
            .description("Whether the login works and Slurm answers")
            .register(registry);
  }

  public void countJobs(Supplier<Stream<SlurmJob>> jobs) {
    for (Phase phase : Phase.values()) {
      Gauge.builder(
              "slipway.jobs", () -> jobs.get().filter(job -> job.status().phase() == phase).count())
          .description("SlurmJobs by phase")
          .tag("phase", phase.name())
          .register(registry);
    }
  }

  public void showLogins(Collection<Login> current) {
    logins.register(
        current.stream()
            .<MultiGauge.Row<?>>map(
                login ->
                    MultiGauge.Row.of(
                        Tags.of("cluster", login.plan().cluster(), "user", login.plan().user()),
                        login.client(),
                        Metrics::health))
            .toList(),
        true);
  }

  public void called(String cluster, List<String> verbs, Duration took) {
    List<String> programs = verbs.stream().map(SLURM_CALLS::get).filter(Objects::nonNull).toList();
    programs.forEach(
        program ->
            registry
                .counter("slipway.slurm.calls", "cluster", cluster, "command", program)
                .increment());
    Timer.builder("slipway.request")
        .description("Round trips to a login node")
        .tags("cluster", cluster, "command", programs.isEmpty() ? "files" : programs.get(0))
        .serviceLevelObjectives(buckets())
        .register(registry)
        .record(took);
  }

  public void submitted(String cluster, SbatchAnswer answer) {
    registry
        .counter(
            "slipway.submissions", "cluster", cluster, "outcome", answer.getClass().getSimpleName())
        .increment();
  }

  public void finished(SlurmJobStatus status) {
    Duration lag =
        Duration.between(Instant.parse(requireNonNull(status.completionTime())), Instant.now());
    Timer.builder("slipway.status.lag")
        .description("From a job's end to its status")
        .serviceLevelObjectives(buckets())
        .register(registry)
        .record(lag);
  }

  /** Not a number until the login has been tried, as on a standby replica. */
  private static double health(SiteClient login) {
    return login.blocker() != null ? 0 : login.facts() != null ? 1 : Double.NaN;
  }

  private static Duration[] buckets() {
    return IntStream.of(25, 100, 250, 1000, 2000, 5000, 15_000, 60_000)
        .mapToObj(Duration::ofMillis)
        .toArray(Duration[]::new);
  }
}
