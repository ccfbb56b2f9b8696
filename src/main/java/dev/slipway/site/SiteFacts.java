package dev.slipway.site;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a login node says of itself.
 *
 * @param stateDir expanded
 * @param initDir where this version's init is kept, with a folder for each architecture
 * @param slurmCluster Slurm's name for the cluster that commands go to, or nothing if unknown
 * @param programs those of apptainer, singularity, podman, podman-hpc, ch-run and pyxis that it has
 * @param gateVerbs the words of the gate's table of verbs, which an older gate does not tell
 * @param otherGate null if the gate is this release's
 */
@RecordBuilder
public record SiteFacts(
    String stateDir,
    String initDir,
    String user,
    String system,
    String release,
    String hostName,
    String slurmVersion,
    String slurmCluster,
    Set<String> programs,
    Set<String> gateVerbs,
    @Nullable OtherGate otherGate) {
  /** Whether a site's own gate is from before this verb, and so from before what came with it. */
  public boolean gatePredates(String verb) {
    return otherGate != null && !gateVerbs.contains(verb);
  }
}
