package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Send a signal to a running job's workload.",
    footer = {"  kubectl slurm signal train USR2", "  kubectl slurm signal legacy USR1 --batch"})
public final class SignalCommand implements Callable<Integer> {
  @Mixin JobArgument job = new JobArgument();

  @Parameters(index = "1", paramLabel = "SIGNAL", description = "Such as USR2, SIGUSR2 or 12.")
  String signal = "";

  @Option(names = "--index", paramLabel = "N", description = "The element of an array.")
  @Nullable Integer index;

  @Option(names = "--batch", description = "Signal a script's own shell, and not its srun steps.")
  boolean batch;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Query query = new Query().with("signal", signal).with("index", index).with("batch", batch);
    JsonNode status = Jobs.of(connection).ask(job.name, Subresource.SIGNAL, query, null);
    Console.print(JobName.withMessage(job.name, status) + "\n");
    return 0;
  }
}
