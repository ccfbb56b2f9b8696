package dev.slipway.attempt;

import org.jspecify.annotations.Nullable;

/**
 * What the inits of an attempt's tasks have reported.
 *
 * @param began whether a task or the service may have run
 * @param started whether every task is on record as started
 * @param finished whether an exit with 0 means that the work is done, even after the checkpoint
 *     signal: the workload has said so, or every task ignored that signal
 * @param stopped whether a task has had SIGTERM
 * @param cutOff whether a task was ended because the network to another had fallen silent
 * @param failure of the first to fail
 * @param hang null unless the watchdog has fired
 */
public record TaskReports(
    boolean began,
    boolean started,
    boolean finished,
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

    static Failure neverStarted(@Nullable String node) {
      return new Failure(
          AttemptDecision.NOTHING_RAN, null, node, null, "the workload never started");
    }
  }

  boolean silent() {
    return !began && failure == null;
  }
}
