package dev.slipway.launch;

/**
 * Why a job cannot get on for now.
 *
 * @param unreachable whether the cluster is out of sight, so that what is known may be out of date
 */
public record Obstacle(String reason, String message, boolean unreachable) {

  public static Obstacle waiting(String reason, String message) {
    return new Obstacle(reason, message, false);
  }

  public static Obstacle outage(String reason, String message) {
    return new Obstacle(reason, message, true);
  }
}
