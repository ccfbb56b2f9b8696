package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description =
        "End a job's attempt politely, and begin another. It does not count against restart.limit.",
    footer = "  kubectl slurm restart train")
public final class RestartCommand implements Callable<Integer> {
  @Mixin JobArgument job = new JobArgument();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    JsonNode answer = Jobs.of(connection).ask(job.name, Subresource.RESTART, new Query(), null);
    Console.print(JobName.withMessage(job.name, answer) + "\n");
    return 0;
  }
}
