package dev.slipway.site;

import dev.slipway.remote.RemoteOperation;

/** A login's kinds of work. Each has a thread of its own, so none can hold up another. */
enum Lane {
  HEALTH,
  UPKEEP,
  SOURCE,
  STAGE,
  SUBMIT,
  FILES,
  QUEUE;

  /**
   * Whether the lane pauses between rounds while new jobs keep coming. A round of staging costs the
   * login node more than a job in it does, so fewer and fuller ones are faster.
   */
  boolean gathers() {
    return this == STAGE;
  }

  static Lane of(RemoteOperation operation) {
    if (operation instanceof RemoteOperation.Unpack
        || operation instanceof RemoteOperation.TakeOver) {
      return SOURCE;
    }
    if (operation instanceof RemoteOperation.Stage) {
      return STAGE;
    }
    if (operation instanceof RemoteOperation.Submit) {
      return SUBMIT;
    }
    boolean needsSlurm =
        operation instanceof RemoteOperation.Stop
            || operation instanceof RemoteOperation.Resume
            || operation instanceof RemoteOperation.Revive
            || operation instanceof RemoteOperation.Update
            || (operation instanceof RemoteOperation.Finish finish && finish.clearQueue());
    return needsSlurm ? QUEUE : FILES;
  }
}
