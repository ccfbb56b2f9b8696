package dev.slipway.operator.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJobStatus;
import dev.slipway.slurm.HostList;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts restarts and suspect nodes, as they appear in a job's status. */
@Singleton
public final class RestartMetrics {
  private final MeterRegistry registry;

  RestartMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  public void count(SlurmJobStatus before, SlurmJobStatus after) {
    String cluster = requireNonNullElse(after.cluster(), "");
    int known =
        before.attempts().isEmpty() ? requireNonNullElse(before.restarts(), 0) : last(before);
    for (SlurmJobStatus.Attempt attempt : after.attempts()) {
      if (attempt.number() >= known && attempt.number() < last(after)) {
        registry
            .counter(
                "slipway.restarts", "cause", String.valueOf(attempt.reason()), "cluster", cluster)
            .increment();
      }
    }
    Set<String> suspects = hosts(after.excludedNodes());
    suspects.removeAll(hosts(before.excludedNodes()));
    if (!suspects.isEmpty()) {
      registry.counter("slipway.suspect.nodes", "cluster", cluster).increment(suspects.size());
    }
  }

  private static int last(SlurmJobStatus status) {
    return status.attempts().get(status.attempts().size() - 1).number();
  }

  private static Set<String> hosts(@Nullable String list) {
    return new HashSet<>(HostList.orNone(list));
  }
}
