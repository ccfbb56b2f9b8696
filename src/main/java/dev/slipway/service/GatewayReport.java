package dev.slipway.service;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.time.Duration;
import java.util.Map;

/**
 * What one gateway tells the operator, in an annotation of its Lease.
 *
 * @param services those that it listens for, by their UIDs
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record GatewayReport(String address, boolean stopping, Map<String, Traffic> services) {
  /** The Lease's label, and its annotation. */
  public static final String KEY = "slipway.dev/gateway";

  /** A gateway reports at least so often. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(3);

  /**
   * One service at one gateway.
   *
   * @param load the most requests that were in flight or held in the last few seconds
   * @param trouble why a replica is not ready, by its job
   */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Traffic(
      int port, int load, Map<String, Replica.Health> replicas, Map<String, String> trouble) {
    boolean canServe() {
      return replicas.containsValue(Replica.Health.READY);
    }
  }
}
