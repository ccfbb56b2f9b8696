package dev.slipway.cli.command;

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
    description = "Print the operator's slipway-gate, for a site to make a key's forced command.",
    footer = "  kubectl slurm gate >slipway-gate")
public final class GateCommand implements Callable<Integer> {
  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Query query = new Query().with("mode", "gate");
    Console.print(
        Jobs.of(connection).ask("gate", Subresource.CHECK, query, null).path("program").asText());
    return 0;
  }
}
