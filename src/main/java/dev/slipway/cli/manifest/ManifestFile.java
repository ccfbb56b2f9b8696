package dev.slipway.cli.manifest;

import dev.slipway.cli.kube.ConnectionFlags;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code -f} of a command that asks about manifests. */
public final class ManifestFile {
  @Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description = "A manifest, or - for standard input.")
  String file = "";

  public List<Manifest> read(ConnectionFlags connection) throws IOException {
    return Manifest.readAnyKind(file, connection);
  }
}
