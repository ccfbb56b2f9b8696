package dev.slipway.site;

import dev.slipway.launch.Order;

/** A login's kinds of work. Each has one thread and one channel, so none can hold up another. */
enum Lane {
  STAGE,
  SUBMIT,
  FILES,
  QUEUE;

  /**
   * Whether the lane pauses between rounds while new jobs keep coming. A round costs the login node
   * more than a job in it does, so fewer and fuller ones are faster.
   */
  boolean gathers() {
    return this == STAGE || this == SUBMIT;
  }

  static Lane of(Order order) {
    if (order instanceof Order.Stage) {
      return STAGE;
    }
    if (order instanceof Order.Submit) {
      return SUBMIT;
    }
    boolean needsSlurm =
        order instanceof Order.Stop
            || order instanceof Order.Resume
            || order instanceof Order.Fetch
            || (order instanceof Order.Finish finish && finish.clearQueue());
    return needsSlurm ? QUEUE : FILES;
  }
}
