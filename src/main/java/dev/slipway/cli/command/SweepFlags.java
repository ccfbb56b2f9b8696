package dev.slipway.cli.command;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.RunManifest;
import dev.slipway.cli.terminal.Console;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make a job a sweep. */
final class SweepFlags {
  @Option(names = "--sweep", paramLabel = "NAME=A,B", description = "An element for each mix.")
  List<String> axes = new ArrayList<>();

  @Option(
      names = "--sweep-file",
      paramLabel = "FILE",
      description = "A YAML or JSON list, with each element's variables.")
  @Nullable String file;

  @Option(
      names = "--pack",
      paramLabel = "N",
      description = "Run the elements inside one allocation, N at once on a node.")
  @Nullable Integer pack;

  void addTo(RunManifest job) throws IOException {
    if (file != null && !axes.isEmpty()) {
      throw new PluginException("give --sweep or --sweep-file, not both");
    }
    axes.forEach(job::sweep);
    if (file != null) {
      job.combinations(Console.read(file), file);
    }
    if (pack != null) {
      job.pack(pack);
    }
  }
}
