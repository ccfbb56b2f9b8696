package dev.slipway.cli.command;

import dev.slipway.cli.files.RemotePath;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which cluster's account a :PATH belongs to. */
final class AccountFlag {
  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "For :PATH, if there are several.")
  @Nullable String cluster;

  RemotePath path(String text) {
    return RemotePath.parse(text, cluster);
  }
}
