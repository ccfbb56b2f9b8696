package dev.slipway.cli.command;

import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.Query;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = {
      "Remove Slipway's own files, logs included, from an account that has no live job.",
      "What your jobs have written or changed stays."
    },
    footer = "  kubectl slurm purge")
public final class PurgeCommand implements Callable<Integer> {
  @Mixin ClusterFlag cluster = new ClusterFlag();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Query query = new Query().with("cluster", cluster.name);
    try (Answer answer = Jobs.of(connection).stream(Subresource.NO_JOB, Subresource.PURGE, query)) {
      return Frames.print(answer);
    }
  }
}
