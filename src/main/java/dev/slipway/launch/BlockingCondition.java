package dev.slipway.launch;

/**
 * Why a job cannot get on for now.
 *
 * @param unreachable whether the cluster is out of sight, so that what is known may be out of date
 */
public record BlockingCondition(String reason, String message, boolean unreachable) {

  public static BlockingCondition waiting(String reason, String message) {
    return new BlockingCondition(reason, message, false);
  }

  public static BlockingCondition outage(String reason, String message) {
    return new BlockingCondition(reason, message, true);
  }
}
