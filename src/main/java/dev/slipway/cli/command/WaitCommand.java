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
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Show a job's progress until it ends, and exit with its exit code.",
    footer = "  kubectl slurm wait train --timeout 2h && kubectl slurm cp train:model.pt .")
public final class WaitCommand implements Callable<Integer> {
  @Mixin JobArgument job = new JobArgument();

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

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Jobs jobs = Jobs.of(connection);
    JsonNode ended = new JobWatch(jobs, jobs.get(job.name)).untilFinished(timeout);
    Console.print(
        format != null
            ? format.of(ended)
            : JobName.reference(job.name)
                + " "
                + Console.goodOrBad(StatusText.describe(ended), StatusText.exitCode(ended) == 0)
                + "\n");
    return StatusText.exitCode(ended);
  }
}
