package dev.slipway.service;

import dev.slipway.api.Conditions;
import dev.slipway.api.SlurmService;
import dev.slipway.api.SlurmServiceStatus;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A service's status.
 *
 * @param obstacle what keeps the whole service from working, if anything does
 */
public record ServiceReport(
    SlurmService service,
    int desired,
    List<Replica> replicas,
    GatewayView gateways,
    @Nullable Obstacle obstacle) {

  /** A reason and a message of the condition Available. */
  public record Obstacle(String reason, String message) {}

  public SlurmServiceStatus status(Instant now) {
    String revision = ReplicaManifest.revision(service);
    List<Replica> live =
        replicas.stream()
            .filter(Replica::isLive)
            .sorted(
                Comparator.comparing(Replica::isReady)
                    .thenComparing(Replica::running)
                    .thenComparing(Replica::number)
                    .reversed())
            .toList();
    List<Replica> ready = live.stream().filter(Replica::isReady).toList();
    int updated = (int) ready.stream().filter(one -> one.revision().equals(revision)).count();
    ObjectMeta metadata = service.getMetadata();
    int port = service.getSpec().port();
    return new SlurmServiceStatus(
        desired,
        live.size(),
        ready.size(),
        updated,
        "http://%s.%s.svc%s"
            .formatted(metadata.getName(), metadata.getNamespace(), port == 80 ? "" : ":" + port),
        SlurmService.LABEL + "=" + metadata.getName(),
        List.of(available(ready.size(), now), updated(revision, now)),
        metadata.getGeneration(),
        live.stream()
            .map(
                one ->
                    new SlurmServiceStatus.ReplicaJob(
                        one.name(), one.state(), Objects.toString(one.deadline(), null)))
            .toList());
  }

  private Condition available(int ready, Instant now) {
    Obstacle found = obstacle;
    if (found == null && gateways.load() == null) {
      found = new Obstacle("NoGateway", "No gateway listens for the service yet.");
    } else if (found == null && ready == 0) {
      found =
          desired == 0
              ? new Obstacle("ScaledToZero", "No replica is wanted now.")
              : new Obstacle("NoReplicaReady", latest(replica -> true));
    }
    return condition(
        "Available", found, "Ready", "%d of %d replicas are ready.".formatted(ready, desired), now);
  }

  private Condition updated(String revision, Instant now) {
    Predicate<Replica> current = replica -> replica.revision().equals(revision);
    Obstacle found =
        replicas.stream().filter(Replica::isActive).allMatch(current)
            ? null
            : new Obstacle("RollingOut", latest(current));
    return condition("Updated", found, "Current", "Every replica has the current template.", now);
  }

  private Condition condition(
      String type, @Nullable Obstacle found, String reason, String message, Instant now) {
    return Conditions.of(
        service.status().conditions(),
        type,
        found == null,
        found == null ? reason : found.reason(),
        found == null ? message : found.message(),
        now);
  }

  private String latest(Predicate<Replica> among) {
    return replicas.stream()
        .filter(among.and(replica -> replica.isActive() || replica.failed()))
        .max(Comparator.comparing(Replica::number))
        .map(
            replica ->
                gateways
                    .trouble(replica.name())
                    .filter(any -> replica.running())
                    .map(
                        trouble ->
                            "%s runs, and is not ready: %s.".formatted(replica.name(), trouble))
                    .orElse(replica.why()))
        .orElse("A replica is being submitted.");
  }
}
