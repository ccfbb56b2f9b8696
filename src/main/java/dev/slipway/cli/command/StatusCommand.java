package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.Mistakes;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.StatusPage;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description =
        "Show a job's attempts, an array's elements, and what it used of what it asked for.",
    footer = "  kubectl slurm status sweep")
public final class StatusCommand implements Callable<Integer> {
  @Mixin JobArgument job = new JobArgument();

  @Mixin ReportFormat output = new ReportFormat();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Jobs jobs = Jobs.of(connection);
    JsonNode object = jobs.get(job.name);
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
