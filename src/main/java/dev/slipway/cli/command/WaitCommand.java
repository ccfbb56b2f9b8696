package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.follow.JobWatch;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.GoDuration;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Format;
import dev.slipway.cli.terminal.StatusText;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Show a job's progress until it ends, and exit with its code: of several, the first failure's.",
    footer = "  kubectl slurm wait train --timeout 2h && kubectl slurm cp train:model.pt .")
public final class WaitCommand implements Callable<Integer> {
  @Mixin JobSelection selection = new JobSelection();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = GoDuration.class,
      description = "Give up after so long, such as 90s or 2h. The job goes on.")
  @Nullable Duration timeout;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "Print the finished job: name, json or yaml.")
  @Nullable Format format;

  @Mixin FetchFlag results = new FetchFlag();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    selection.check();
    results.check();
    Jobs jobs = Jobs.of(connection);
    Instant began = Instant.now();
    int exitCode = 0;
    for (String name : selection.resolve(jobs)) {
      Duration left =
          timeout == null ? null : timeout.minus(Duration.between(began, Instant.now()));
      JsonNode ended = new JobWatch(jobs, jobs.get(name)).untilFinished(left);
      int code = Math.max(report(ended), results.fetchLater(jobs, ended) ? 0 : 1);
      exitCode = exitCode == 0 ? code : exitCode;
    }
    return exitCode;
  }

  private int report(JsonNode ended) {
    Console.print(
        format != null
            ? format.of(ended)
            : JobName.reference(ended.at("/metadata/name").asText())
                + " "
                + Console.goodOrBad(StatusText.describe(ended), StatusText.exitCode(ended) == 0)
                + "\n");
    return StatusText.exitCode(ended);
  }
}
