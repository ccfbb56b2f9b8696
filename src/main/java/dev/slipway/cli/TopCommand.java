package dev.slipway.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.stream.Subresource;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show where each rank runs, and how much CPU, memory and GPU it uses.",
    footer = "  kubectl slurm top train")
final class TopCommand implements Callable<Integer> {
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

  @Parameters(
      index = "0",
      paramLabel = "JOB",
      converter = JobName.class,
      description = "A SlurmJob.")
  String job = "";

  @Option(names = "--index", paramLabel = "N", description = "The element of an array.")
  @Nullable Integer index;

  @Option(names = "--no-headers", description = "Leave out the headings.")
  boolean noHeaders;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "json or yaml.")
  Format format = Format.wide;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    JsonNode usage =
        Jobs.of(connection).ask(job, Subresource.TOP, new Query().with("index", index), null);
    Console.print(format.isDocument() ? format.of(usage) : table(usage));
    return 0;
  }

  private String table(JsonNode usage) {
    List<List<String>> rows = new ArrayList<>(noHeaders ? List.of() : List.of(HEADINGS));
    for (JsonNode rank : usage.path("ranks")) {
      rows.add(
          List.of(
              cell(rank, "rank"),
              cell(rank, "role"),
              cell(rank, "node"),
              cell(rank, "cpus"),
              cell(rank, "gpus"),
              rank.path("cpuMillicores").asLong() + "m",
              mebibytes(rank, "memoryBytes"),
              rank.hasNonNull("gpuPercent") ? rank.get("gpuPercent").asLong() + "%" : "<none>",
              rank.hasNonNull("gpuMemoryBytes")
                  ? mebibytes(rank, "gpuMemoryBytes") + "/" + mebibytes(rank, "gpuMemoryTotalBytes")
                  : "<none>"));
    }
    boolean hasGpus =
        usage
            .path("ranks")
            .valueStream()
            .anyMatch(rank -> rank.hasNonNull("gpuPercent") || rank.hasNonNull("gpuMemoryBytes"));
    int[] widths = new int[HEADINGS.size() - (hasGpus ? 0 : GPU_COLUMNS)];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length - 1; column++) {
        table
            .append(row.get(column))
            .append(" ".repeat(widths[column] - row.get(column).length() + 3));
      }
      table.append(row.get(widths.length - 1)).append('\n');
    }
    return table.toString();
  }

  private static String mebibytes(JsonNode rank, String field) {
    return Math.round(rank.path(field).asDouble() / (1 << 20)) + "Mi";
  }

  private static String cell(JsonNode rank, String field) {
    String text = rank.path(field).asText("");
    return text.isEmpty() ? "<none>" : text;
  }
}
