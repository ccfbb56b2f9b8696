package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Table;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Show where each rank runs, and how much CPU, memory and GPU it uses.",
    footer = "  kubectl slurm top train")
public final class TopCommand implements Callable<Integer> {
  private static final List<String> HEADINGS =
      List.of(
          "RANK",
          "ROLE",
          "NODE",
          "CPUS",
          "GPUS",
          "CPU(cores)",
          "MEMORY(bytes)",
          "GPU(%)",
          "GPU-MEMORY(bytes)");
  private static final int GPU_COLUMNS = 2;

  @Mixin JobArgument job = new JobArgument();

  @Option(names = "--index", paramLabel = "N", description = "The element of an array.")
  @Nullable Integer index;

  @Option(names = "--no-headers", description = "Leave out the headings.")
  boolean noHeaders;

  @Mixin ReportFormat output = new ReportFormat();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    JsonNode usage =
        Jobs.of(connection).ask(job.name, Subresource.TOP, new Query().with("index", index), null);
    output.print(usage, table(usage));
    return 0;
  }

  private String table(JsonNode usage) {
    boolean hasGpus =
        usage
            .path("ranks")
            .valueStream()
            .anyMatch(rank -> rank.hasNonNull("gpuPercent") || rank.hasNonNull("gpuMemoryBytes"));
    int columns = HEADINGS.size() - (hasGpus ? 0 : GPU_COLUMNS);
    Table table = noHeaders ? new Table() : new Table().add(HEADINGS.subList(0, columns));
    usage.path("ranks").forEach(rank -> table.add(cells(rank).subList(0, columns)));
    return table.toString();
  }

  private static List<String> cells(JsonNode rank) {
    List<String> cells = new ArrayList<>();
    List.of("rank", "role", "node", "cpus", "gpus")
        .forEach(field -> cells.add(rank.path(field).asText("")));
    cells.add(rank.path("cpuMillicores").asLong() + "m");
    cells.add(mebibytes(rank, "memoryBytes"));
    cells.add(rank.hasNonNull("gpuPercent") ? rank.get("gpuPercent").asLong() + "%" : "");
    cells.add(
        rank.hasNonNull("gpuMemoryBytes")
            ? mebibytes(rank, "gpuMemoryBytes") + "/" + mebibytes(rank, "gpuMemoryTotalBytes")
            : "");
    return cells;
  }

  private static String mebibytes(JsonNode rank, String field) {
    return Math.round(rank.path(field).asDouble() / (1 << 20)) + "Mi";
  }
}
