package dev.slipway.cli.command;

import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.terminal.JobList;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "List jobs, newest first, with their commits and commands.",
    footer = {"  kubectl slurm list -l study=depth", "  kubectl slurm list | grep 3f2a91c"})
public final class ListCommand implements Callable<Integer> {
  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "Only the jobs with these labels.")
  @Nullable String selector;

  @Mixin ReportFormat output = new ReportFormat();
  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    JobList list = JobList.of(Jobs.of(connection).list(selector), Instant.now());
    output.print(list.document(), list.toString());
    return 0;
  }
}
