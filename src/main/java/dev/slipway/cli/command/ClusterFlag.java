package dev.slipway.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The cluster of a command that is about the namespace's account. */
final class ClusterFlag {
  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "The SlurmCluster, if the namespace has several.")
  @Nullable String name;
}
