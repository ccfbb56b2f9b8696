package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.Phase;
import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.slurm.IndexSet;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Print a job's output and Slurm's messages, waiting for it to start if need be.",
    footer = {
      "  kubectl slurm logs -f train",
      "  kubectl slurm logs train --rank 0 --tail 20",
      "  kubectl slurm logs sweep --index 7 --attempt 0",
      "  kubectl slurm logs sweep --failed --tail 5"
    })
public final class LogsCommand implements Callable<Integer> {
  @Mixin JobArgument job = new JobArgument();

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the job ends, across requeues.")
  boolean follow;

  @Option(names = "--rank", paramLabel = "N", description = "This task alone.")
  @Nullable Integer rank;

  @Option(names = "--role", paramLabel = "NAME", description = "This role's tasks, or \"service\".")
  @Nullable String role;

  @Option(
      names = "--index",
      paramLabel = "LIST",
      description = "These elements of an array, such as 4,9.")
  @Nullable String index;

  @Option(
      names = "--failed",
      description = "Only the elements that failed, or the task that failed first.")
  boolean failed;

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
    Jobs jobs = Jobs.of(connection);
    if (failed) {
      chooseWhatFailed(jobs.get(job.name));
    }
    Query query =
        new Query()
            .with("follow", follow)
            .with("rank", rank)
            .with("role", role)
            .with("index", index)
            .with("attempt", attempt)
            .with("tail", tail < 0 ? null : tail)
            .with("prefix", prefix);
    try (Answer answer = jobs.stream(job.name, Subresource.LOG, query)) {
      return Frames.print(answer);
    }
  }

  private void chooseWhatFailed(JsonNode object) {
    JsonNode status = object.path("status");
    if (status.at("/array/failed").isTextual()) {
      IndexSet all = IndexSet.parse(status.at("/array/failed").asText());
      IndexSet chosen = index == null ? all : all.intersect(IndexSet.parse(index));
      if (chosen.isEmpty()) {
        throw new PluginException(
            "of the elements of " + job.name + ", only " + all + " have failed");
      }
      index = chosen.toString();
    } else if (!status.has("failure")
        && !status.path("phase").asText().equals(Phase.Failed.name())) {
      throw new PluginException(
          "nothing of " + job.name + " has failed: it is " + StatusText.describe(object));
    } else if (rank == null && status.at("/failure/rank").isInt()) {
      rank = status.at("/failure/rank").asInt();
    }
  }
}
