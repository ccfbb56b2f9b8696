package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.Mistakes;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Format;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Stop jobs, and keep their objects and logs.",
    footer = {"  kubectl slurm cancel train", "  kubectl slurm cancel sweep --index 4"})
public final class CancelCommand implements Callable<Integer> {
  @Mixin JobSelection selection = new JobSelection();

  @Option(
      names = "--index",
      paramLabel = "LIST",
      description = "Only these elements of an array, such as 4,9 or 10-19.")
  @Nullable String indices;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "name, json or yaml.")
  @Nullable Format format;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    selection.check();
    Jobs jobs = Jobs.of(connection);
    int exitCode = 0;
    for (String name : selection.resolve(jobs)) {
      try {
        JsonNode status =
            indices == null
                ? jobs.ask(name, Subresource.CANCEL, new Query(), null)
                : jobs.ask(
                    name, Subresource.CANCELELEMENTS, new Query().with("index", indices), null);
        Console.print(
            format == null ? JobName.withMessage(name, status) + "\n" : format.of(jobs.get(name)));
      } catch (PluginException e) {
        // One wrong name must not leave the other jobs running.
        Console.tell(Mistakes.describe(e));
        exitCode = 1;
      }
    }
    return exitCode;
  }
}
