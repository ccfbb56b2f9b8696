package dev.slipway.remote;

import dev.slipway.slurm.SbatchAnswer;

/**
 * Why a job cannot get on for now.
 *
 * @param unreachable whether the cluster is out of sight, so that what is known may be out of date
 */
public record BlockingCondition(Reason reason, String message, boolean unreachable) {

  public static BlockingCondition waiting(Reason reason, String message) {
    return new BlockingCondition(reason, message, false);
  }

  public static BlockingCondition deferred(SbatchAnswer.NotNow answer) {
    return waiting(Reason.SubmitDeferred, "Slurm is not taking the job for now: " + answer.why());
  }

  public static BlockingCondition outage(Reason reason, String message) {
    return new BlockingCondition(reason, message, true);
  }
}
