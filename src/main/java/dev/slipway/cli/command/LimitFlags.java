package dev.slipway.cli.command;

import dev.slipway.cli.files.Amounts;
import dev.slipway.cli.files.FolderLimits;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that raise a snapshot's limits. */
final class LimitFlags {
  @Option(names = "--max-size", paramLabel = "SIZE", description = "Of a snapshot. Default: 2GB.")
  @Nullable String size;

  @Option(names = "--max-files", paramLabel = "N", description = "Of a snapshot. Default: 100000.")
  long files = FolderLimits.DEFAULT.files();

  FolderLimits limits() {
    return new FolderLimits(
        size == null ? FolderLimits.DEFAULT.bytes() : Amounts.parseBytes(size), files);
  }
}
