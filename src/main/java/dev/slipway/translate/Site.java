package dev.slipway.translate;

import dev.slipway.launch.JobDirectory;
import dev.slipway.translate.container.ContainerRuntime;
import org.jspecify.annotations.Nullable;

/**
 * Where a job is to run.
 *
 * @param initDir holds a folder of the init for each architecture
 * @param runtime null if the site has none
 */
public record Site(
    JobDirectory directory, String initDir, SiteRules rules, @Nullable ContainerRuntime runtime) {}
