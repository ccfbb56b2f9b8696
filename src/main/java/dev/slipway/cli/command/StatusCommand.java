package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.Mistakes;
import dev.slipway.cli.files.Fetching;
import dev.slipway.cli.files.RemotePath;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.MetricsTable;
import dev.slipway.cli.terminal.StatusPage;
import dev.slipway.cli.terminal.Table;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Show a job's attempts, an array's elements, and what it used of what it asked for.",
    footer = {
      "  kubectl slurm status sweep",
      "  kubectl slurm status sweep --metrics metrics.json --sort-by loss"
    })
public final class StatusCommand implements Callable<Integer> {
  @Mixin JobOrServiceArgument job = new JobOrServiceArgument();

  @Option(
      names = "--metrics",
      paramLabel = "FILE",
      description = "Show instead what each element has written to this JSON file.")
  @Nullable String metrics;

  @Option(names = "--sort-by", paramLabel = "KEY", description = "With --metrics: lowest first.")
  @Nullable String sortBy;

  @Mixin ReportFormat output = new ReportFormat();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (sortBy != null && metrics == null) {
      throw new PluginException("--sort-by needs --metrics FILE");
    }
    Jobs jobs = Jobs.of(connection);
    ServiceName service = ServiceName.in(job.name);
    if (service != null) {
      return printService(jobs.service(service.name()));
    }
    JsonNode object = jobs.get(job.name);
    return metrics == null ? printPage(jobs, object) : printMetrics(jobs, object, metrics);
  }

  private int printService(JsonNode service) throws IOException {
    JsonNode status = service.path("status");
    StringBuilder page = new StringBuilder(status.path("url").asText() + "\n");
    page.append(ServiceName.availability(service)).append("\n\n");
    Table replicas = new Table().add(List.of("JOB", "STATE", "DEADLINE"));
    for (JsonNode replica : status.path("jobs")) {
      replicas.add(
          Stream.of("name", "state", "deadline")
              .map(field -> replica.path(field).asText())
              .toList());
    }
    ObjectNode report = Documents.object().put("name", service.at("/metadata/name").asText());
    output.print(report.set("status", status), page.append(replicas).toString());
    return 0;
  }

  private int printMetrics(Jobs jobs, JsonNode object, String file)
      throws IOException, InterruptedException {
    JsonNode history = jobs.ask(job.name, Subresource.ATTEMPTS, new Query(), null);
    MetricsTable table = new MetricsTable(file, object, history);
    int exitCode =
        new Fetching(jobs, new RemotePath(job.name, table.glob(), null))
            .results(
                (path, content) -> {
                  try {
                    table.add(path, content);
                  } catch (IOException e) {
                    Console.warn(
                        "left out " + path + ", which is not JSON, or is still being written");
                  }
                });
    JsonNode document = table.document(sortBy);
    output.print(document, MetricsTable.text(document));
    return exitCode;
  }

  private int printPage(Jobs jobs, JsonNode object) throws IOException {
    ObjectNode report = Documents.object().put("name", job.name);
    report.set("status", object.path("status"));
    int exitCode = 0;
    try {
      report.setAll((ObjectNode) jobs.ask(job.name, Subresource.ATTEMPTS, new Query(), null));
    } catch (PluginException e) {
      // What the object itself says is worth most when the cluster is out of reach.
      Console.tell(Mistakes.describe(e));
      exitCode = 1;
    }
    output.print(report, new StatusPage(object, report, Instant.now()).toString());
    return exitCode;
  }
}
