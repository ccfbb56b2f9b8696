package dev.slipway.site;

import java.time.Duration;

/**
 * How one login is used.
 *
 * @param installation tells this operator's runs from those of another that shares the account
 * @param cluster the SlurmCluster's name
 * @param stateDir before expansion
 */
public record LoginSettings(
    String installation,
    String cluster,
    String stateDir,
    Duration poll,
    Duration filePoll,
    int submitsPerMinute,
    int maxActiveJobs,
    int retentionDays) {

  /**
   * Whose a run is: two clusters may share a state directory, and neither knows the other's jobs.
   */
  public String owner() {
    return installation + "." + cluster;
  }
}
