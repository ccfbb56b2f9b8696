package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.Phase;
import dev.slipway.cli.Mistakes;
import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.LabelledLines;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.slurm.IndexSet;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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
  @Mixin JobSelection selection = new JobSelection();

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
    selection.check(name -> new ServiceName.OrJob().convert(name));
    Jobs jobs = Jobs.of(connection);
    List<String> names = new ArrayList<>();
    for (String argument : selection.resolve(jobs)) {
      names.add(ServiceName.job(jobs, argument));
    }
    if (names.size() == 1) {
      try (Answer answer = open(jobs, names.get(0))) {
        return Frames.print(answer);
      }
    }
    ExecutorService readers = Executors.newFixedThreadPool(follow ? names.size() : 1);
    try {
      List<CompletableFuture<Integer>> exitCodes =
          names.stream()
              .map(name -> CompletableFuture.supplyAsync(() -> printLabelled(jobs, name), readers))
              .toList();
      return exitCodes.stream().mapToInt(CompletableFuture::join).max().orElseThrow();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Console.ReaderGone gone ? gone : e;
    } finally {
      readers.shutdownNow();
    }
  }

  /** One job's failure does not end the others' logs. */
  private int printLabelled(Jobs jobs, String name) {
    try (Answer answer = open(jobs, name);
        LabelledLines lines = new LabelledLines("[" + name + "] ")) {
      return Frames.receive(answer, frame -> lines.write(frame.bytes()))
          .orElseThrow(Frames::cutOff);
    } catch (IOException | PluginException e) {
      Console.tell(name + ": " + Mistakes.describe(e));
      return 1;
    }
  }

  private Answer open(Jobs jobs, String name) throws IOException {
    JsonNode status = failed ? failedStatus(jobs.getWhole(name), name) : Documents.object();
    JsonNode failedRank = status.at("/failure/rank");
    boolean isArray = status.at("/array/failed").isTextual();
    Query query =
        new Query()
            .with("follow", follow)
            .with(
                "rank",
                rank == null && !isArray && failedRank.isInt()
                    ? Integer.valueOf(failedRank.asInt())
                    : rank)
            .with("role", role)
            .with("index", isArray ? failedElements(status, name) : index)
            .with("attempt", attempt)
            .with("tail", tail < 0 ? null : tail)
            .with("prefix", prefix);
    return jobs.stream(name, Subresource.LOG, query);
  }

  private static JsonNode failedStatus(JsonNode job, String name) {
    JsonNode status = job.path("status");
    if (!status.at("/array/failed").isTextual()
        && !status.has("failure")
        && !status.path("phase").asText().equals(Phase.Failed.name())) {
      throw new PluginException(
          "nothing of " + name + " has failed: it is " + StatusText.describe(job));
    }
    return status;
  }

  private IndexSet failedElements(JsonNode status, String name) {
    IndexSet all = IndexSet.parse(status.at("/array/failed").asText());
    IndexSet chosen = index == null ? all : all.intersect(IndexSet.parse(index));
    if (chosen.isEmpty()) {
      throw new PluginException("of the elements of " + name + ", only " + all + " have failed");
    }
    return chosen;
  }
}
