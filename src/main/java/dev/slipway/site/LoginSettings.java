package dev.slipway.site;

import java.time.Duration;

/**
 * How one login is used.
 *
 * @param installation tells this operator's runs from those of another that shares the account
 * @param stateDir before expansion
 */
public record LoginSettings(
    String installation,
    String stateDir,
    Duration poll,
    Duration filePoll,
    int submitsPerMinute,
    int maxActiveJobs,
    int retentionDays) {}
