package dev.slipway.cli.command;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Table;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Show the partitions, free GPUs, accounts and qualities of service that you may use.",
    footer = "  kubectl slurm info")
public final class InfoCommand implements Callable<Integer> {
  @Option(names = "--cluster", paramLabel = "NAME", description = "This SlurmCluster alone.")
  @Nullable String cluster;

  @Mixin ReportFormat output = new ReportFormat();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Query query = new Query().with("mode", "info").with("cluster", cluster);
    JsonNode info = Jobs.of(connection).ask("info", Subresource.CHECK, query, null);
    StringJoiner text = new StringJoiner("\n");
    int exitCode = 0;
    for (JsonNode one : info.path("clusters")) {
      if (one.has("error")) {
        Console.tell(
            "error: cluster " + one.path("name").asText() + ": " + one.get("error").asText());
        exitCode = 1;
      } else {
        text.add(describe(one));
      }
    }
    output.print(info, text.toString());
    return exitCode;
  }

  private static String describe(JsonNode cluster) {
    Table about =
        new Table()
            .add(List.of("Cluster:", cluster.path("name").asText()))
            .add(List.of("Accounts:", list(cluster.path("accounts"), JsonNode::asText)))
            .add(List.of("QOS:", list(cluster.path("qos"), JsonNode::asText)));
    Table partitions =
        new Table().add(List.of("PARTITION", "MAX TIME", "NODES", "IDLE", "FREE GPUS"));
    for (JsonNode partition : cluster.path("partitions")) {
      partitions.add(
          List.of(
              partition.path("name").asText()
                  + (partition.path("default").asBoolean() ? " (default)" : ""),
              partition.path("maxTime").asText(),
              partition.path("nodes").asText(),
              partition.path("idleNodes").asText(),
              list(
                  partition.path("gpus"),
                  gpus ->
                      (gpus.path("free")
                              + " of "
                              + gpus.path("total")
                              + " "
                              + gpus.path("type").asText())
                          .strip())));
    }
    return about + "\n" + partitions;
  }

  private static String list(JsonNode array, Function<JsonNode, String> text) {
    return array.valueStream().map(text).collect(joining(", "));
  }
}
