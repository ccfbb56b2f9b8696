package dev.slipway.service;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the living gateways say of one service. */
public record GatewayView(String uid, List<GatewayReport> reports) {
  public @Nullable Integer load() {
    return traffic().findAny().isEmpty()
        ? null
        : Integer.valueOf(traffic().mapToInt(GatewayReport.Traffic::load).sum());
  }

  /** A replica is drained only when every gateway says so. */
  public Replica.Health health(String job) {
    return traffic()
        .map(traffic -> traffic.replicas().getOrDefault(job, Replica.Health.UNKNOWN))
        .min(Comparator.naturalOrder())
        .orElse(Replica.Health.UNKNOWN);
  }

  public Optional<String> trouble(String job) {
    return traffic().flatMap(traffic -> Stream.ofNullable(traffic.trouble().get(job))).findFirst();
  }

  /**
   * The gateways that callers are sent to: those that reach a replica, or else all that can hold.
   */
  public List<String> addresses(int port) {
    Map<Boolean, List<String>> byServing = new HashMap<>();
    for (GatewayReport report : reports) {
      GatewayReport.Traffic traffic = report.services().get(uid);
      if (!report.stopping() && traffic != null && traffic.port() == port) {
        byServing
            .computeIfAbsent(traffic.canServe(), any -> new ArrayList<>())
            .add(report.address());
      }
    }
    return byServing.getOrDefault(true, byServing.getOrDefault(false, List.of())).stream()
        .distinct()
        .sorted()
        .toList();
  }

  private Stream<GatewayReport.Traffic> traffic() {
    return reports.stream().flatMap(report -> Stream.ofNullable(report.services().get(uid)));
  }
}
