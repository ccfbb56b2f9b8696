package dev.slipway.translate;

import dev.slipway.slurm.SbatchOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * Slurm's name for the cluster in use.
 *
 * @param name nothing if it is not known
 * @param required whether Slurm's commands reach that cluster only with -M
 */
public record ClusterName(String name, boolean required) {
  /** A header without its -M, which must allow this cluster. */
  List<List<SbatchOption>> settle(List<List<SbatchOption>> header) {
    return header.stream().map(options -> options.stream().filter(this::stays).toList()).toList();
  }

  private boolean stays(SbatchOption option) {
    if (!option.name().equals("clusters")) {
      return true;
    }
    if (Stream.of(String.valueOf(option.value()).split(",", -1))
        .noneMatch(
            named -> named.equals("all") || (!named.isEmpty() && named.equalsIgnoreCase(name)))) {
      throw new InvalidJob(
          "spec.script: %s is not the cluster in use%s; remove that line, or set spec.cluster to a SlurmCluster whose slurmCluster it names"
              .formatted(option.argument(), name.isEmpty() ? "" : ", " + name));
    }
    return false;
  }
}
