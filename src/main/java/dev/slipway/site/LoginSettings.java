package dev.slipway.site;

import java.time.Duration;

/**
 * How one login is used.
 *
 * @param stateDir before expansion
 * @param hasLoginShell whether Slurm's commands run under the account's login shell
 * @param patience how long a request may take before the connection counts as hung
 */
public record LoginSettings(
    String stateDir,
    boolean hasLoginShell,
    Duration poll,
    Duration filePoll,
    int submitsPerMinute,
    int maxActiveJobs,
    int retentionDays,
    Duration patience) {

  /** Longer than the time-out of any one command of Slurm's. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);
}
