package dev.slipway.cli.command;

import dev.slipway.cli.files.FolderScan;
import dev.slipway.cli.files.PendingSnapshot;
import dev.slipway.cli.files.SnapshotUpload;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.RawNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Upload a folder, and print the digest that spec.source.snapshot takes.",
    footer = {"  kubectl slurm snapshot", "  kubectl slurm snapshot --list ~/lab"})
public final class SnapshotCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "DIR", description = "Default: the current folder.")
  Path folder = Path.of(".");

  @Option(
      names = "--list",
      description = "Print what would be sent and left out, and send nothing.")
  boolean list;

  @Mixin ClusterFlag cluster = new ClusterFlag();
  @Mixin LimitFlags limits = new LimitFlags();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (list) {
      FolderScan.Contents contents = FolderScan.of(folder, limits.limits(), Console::warn);
      contents.kept().stream()
          .filter(file -> !file.isFolder())
          .forEach(file -> Console.write(RawNames.encode(file.path() + "\n")));
      contents
          .leftOut()
          .forEach(
              (why, paths) -> paths.forEach(path -> Console.tell("Left out " + why + ": " + path)));
      return 0;
    }
    PendingSnapshot pending = new PendingSnapshot(folder, limits.limits());
    Jobs jobs = Jobs.of(connection);
    SnapshotUpload snapshot = pending.await();
    snapshot.send(jobs, cluster.name);
    Console.print(snapshot.digest() + "\n");
    return 0;
  }
}
