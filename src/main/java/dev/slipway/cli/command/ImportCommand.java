package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.manifest.ScriptFile;
import dev.slipway.cli.manifest.ScriptManifest;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Turn a batch script into a manifest. Needs no cluster.",
    footer = {
      "  kubectl slurm import train.sh > train.yaml",
      "  kubectl slurm import --name sweep-3 train.sh --lr 0.1 | kubectl apply -f -"
    })
public final class ImportCommand implements Callable<Integer> {
  private static final String ADVICE =
      """
      # The fields of spec outrank the script's #SBATCH lines.
      # Set spec.workingDir to the directory on the cluster in which you would type sbatch.
      """;

  @Parameters(index = "0", paramLabel = "SCRIPT", description = "A file, or - for standard input.")
  String file = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "The script's arguments.")
  List<String> arguments = new ArrayList<>();

  @Option(names = "--name", paramLabel = "NAME", description = "Default: the job's or the file's.")
  @Nullable String name;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "yaml (the default), json or name.")
  Format format = Format.yaml;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    ObjectNode job =
        ScriptManifest.imported(ScriptFile.read(file), ScriptFile.baseName(file), arguments);
    ObjectNode metadata = job.withObjectProperty("metadata");
    if (name != null) {
      metadata.put("name", name);
    }
    if (connection.namespace() != null) {
      metadata.put("namespace", connection.namespace());
    }
    Console.print((format == Format.yaml ? ADVICE : "") + format.of(job));
    return 0;
  }
}
