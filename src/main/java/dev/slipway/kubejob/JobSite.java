package dev.slipway.kubejob;

import dev.slipway.api.GpuResource;
import dev.slipway.api.NodeSelectorMapping;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.api.VolumeMapping;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a SlurmCluster says of Kubernetes' own Jobs in one namespace. */
public record JobSite(
    List<VolumeMapping> volumes,
    Map<String, GpuResource> gpuResources,
    List<NodeSelectorMapping> nodeSelectors) {

  /** For a cluster with no such entries. */
  public static final JobSite NONE = new JobSite(List.of(), Map.of(), List.of());

  public static JobSite of(SlurmClusterSpec cluster, SlurmClusterSpec.Access access) {
    return new JobSite(access.volumes(), cluster.gpuResources(), cluster.nodeSelectors());
  }

  /** The first entry for a volume of that name, which has that claim if it has any. */
  Optional<VolumeMapping> volume(String name, @Nullable String claim) {
    return volumes.stream()
        .filter(
            entry ->
                name.equals(entry.volumeName())
                    || (claim != null
                        && (claim.equals(entry.claimName()) || "*".equals(entry.claimName()))))
        .findFirst();
  }

  Optional<NodeSelectorMapping> selector(String label, List<String> values) {
    return nodeSelectors.stream()
        .filter(entry -> entry.label().equals(label) && values.contains(entry.value()))
        .findFirst();
  }
}
