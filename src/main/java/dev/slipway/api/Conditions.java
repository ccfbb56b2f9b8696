package dev.slipway.api;

import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Builds standard conditions so that one that has not changed compares equal. */
public final class Conditions {
  private Conditions() {}

  /** A condition whose transition time is kept from {@code previous} unless its truth changed. */
  public static Condition of(
      List<Condition> previous,
      String type,
      boolean holds,
      String reason,
      String message,
      Instant now) {
    String status = holds ? "True" : "False";
    String since =
        previous.stream()
            .filter(old -> old.getType().equals(type) && old.getStatus().equals(status))
            .map(Condition::getLastTransitionTime)
            .findFirst()
            .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
    return new Condition(since, message, null, reason, status, type);
  }

  public static boolean holds(List<Condition> conditions, String type) {
    return conditions.stream()
        .anyMatch(c -> c.getType().equals(type) && c.getStatus().equals("True"));
  }
}
