package dev.slipway.attempt;

import org.jspecify.annotations.Nullable;

/**
 * What the inits of an attempt's tasks have reported.
 *
 * @param began whether a task or the service may have run
 * @param stopped whether a task has had SIGTERM
 * @param cutOff whether a task was ended because the network to another had fallen silent
 * @param failure of the first to fail
 * @param hang null unless the watchdog has fired
 */
public record TaskReports(
    boolean began,
    boolean stopped,
    boolean cutOff,
    @Nullable Failure failure,
    @Nullable Hang hang) {

  /** The fields of the record {@code failure}; docs/init.md describes them. */
  public record Failure(
      @Nullable Integer exitCode,
      @Nullable String rank,
      @Nullable String node,
      @Nullable String log,
      @Nullable String message) {
    static final Failure UNKNOWN = new Failure(null, null, null, null, null);
  }

  boolean silent() {
    return !began && failure == null;
  }
}
