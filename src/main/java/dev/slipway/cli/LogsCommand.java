package dev.slipway.cli;

import dev.slipway.api.stream.Subresource;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print a job's output and Slurm's messages, waiting for it to start if need be.",
    footer = {
      "  kubectl slurm logs -f train",
      "  kubectl slurm logs train --rank 0 --tail 20",
      "  kubectl slurm logs sweep --index 7 --attempt 0"
    })
final class LogsCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      converter = JobName.class,
      description = "A SlurmJob.")
  String job = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the job ends, across requeues.")
  boolean follow;

  @Option(names = "--rank", paramLabel = "N", description = "This task alone.")
  @Nullable Integer rank;

  @Option(names = "--role", paramLabel = "NAME", description = "This role's tasks, or \"service\".")
  @Nullable String role;

  @Option(names = "--index", paramLabel = "N", description = "The element of an array.")
  @Nullable Integer index;

  @Option(
      names = "--attempt",
      paramLabel = "N",
      description = "This attempt alone; the first is 0.")
  @Nullable Integer attempt;

  @Option(names = "--tail", paramLabel = "N", description = "Only the last lines of each task.")
  long tail = -1;

  @Option(
      names = "--prefix",
      description = "Start each line with its source. Default: where there may be several.")
  @Nullable Boolean prefix;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Query query =
        new Query()
            .with("follow", follow)
            .with("rank", rank)
            .with("role", role)
            .with("index", index)
            .with("attempt", attempt)
            .with("tail", tail < 0 ? null : tail)
            .with("prefix", prefix);
    try (Answer answer = Jobs.of(connection).stream(job, Subresource.LOG, query)) {
      return Frames.print(answer);
    }
  }
}
