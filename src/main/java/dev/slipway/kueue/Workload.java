package dev.slipway.kueue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * A Kueue Workload of v1beta2, as JSON, so that an update keeps the fields that Slipway does not
 * know.
 */
public record Workload(ObjectNode json) {

  boolean holds(String type) {
    return condition(type).path("status").asText().equals("True");
  }

  /** The condition of that type, or a missing node. */
  JsonNode condition(String type) {
    return json.at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  boolean admitted() {
    return holds("Admitted") && !holds("Evicted") && !holds("Finished");
  }

  String queue() {
    return json.at("/spec/queueName").asText();
  }

  int count() {
    return json.at("/spec/podSets/0/count").asInt();
  }

  int reclaimable() {
    return json.at("/status/reclaimablePods/0/count").asInt();
  }

  /** A copy that gives so many of its Pods' quota back. Kueue lets that count only rise. */
  Workload withReclaimable(int count) {
    ObjectNode copy = json.deepCopy();
    copy.withObject("/status")
        .putArray("reclaimablePods")
        .addObject()
        .put("name", "main")
        .put("count", count);
    return new Workload(copy);
  }

  /** A copy with this condition. */
  Workload with(String type, boolean holds, String reason, String message, Instant now) {
    JsonNode old = condition(type);
    String status = holds ? "True" : "False";
    ObjectNode copy = json.deepCopy();
    ArrayNode conditions = copy.withArray("/status/conditions");
    conditions.removeIf(old::equals);
    conditions
        .addObject()
        .put("type", type)
        .put("status", status)
        .put("reason", reason)
        .put("message", message)
        .put("observedGeneration", json.at("/metadata/generation").asLong())
        .put(
            "lastTransitionTime",
            old.path("status").asText().equals(status)
                ? old.path("lastTransitionTime").asText()
                : now.truncatedTo(ChronoUnit.SECONDS).toString());
    return new Workload(copy);
  }

  /**
   * A copy that has given its quota back after an eviction, as Kueue's own controllers leave it.
   */
  Workload released(Instant now) {
    String reason = condition("Evicted").path("reason").asText();
    String message = condition("Evicted").path("message").asText();
    // For any other reason, Kueue itself says when the Workload may queue again.
    boolean requeued = reason.equals("Preempted") || reason.equals("NodeFailures");
    Workload released =
        with("Requeued", requeued, reason, message, now)
            .with("QuotaReserved", false, "Pending", message, now)
            .with("Admitted", false, "NoReservation", "The workload has no reservation", now)
            .with("PodsReady", false, "WaitForStart", "The job is suspended", now);
    released.json.withObject("/status").remove("admission");
    return released;
  }
}
