package dev.slipway.translate;

import dev.slipway.run.JobDirectory;
import dev.slipway.translate.container.ContainerRuntime;
import org.jspecify.annotations.Nullable;

/**
 * Where a job is to run.
 *
 * @param initDir holds a folder of the init for each architecture
 * @param runtime null if the site has none
 * @param cluster Slurm's name for it
 */
public record Site(
    JobDirectory directory,
    String initDir,
    SiteRules rules,
    @Nullable ContainerRuntime runtime,
    ClusterName cluster) {
  /** A site whose cluster's name is not known. */
  public Site(
      JobDirectory directory, String initDir, SiteRules rules, @Nullable ContainerRuntime runtime) {
    this(directory, initDir, rules, runtime, new ClusterName("", false));
  }
}
