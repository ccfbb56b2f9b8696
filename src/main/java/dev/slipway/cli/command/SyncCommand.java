package dev.slipway.cli.command;

import dev.slipway.cli.files.RemotePath;
import dev.slipway.cli.files.Sync;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Make one folder's content another's, by copying only the files that differ.",
      "One is here, and the other JOB:PATH or :PATH, as for cp."
    },
    footer = {
      "  kubectl slurm sync data ':$SCRATCH/data'",
      "  kubectl slurm sync train:checkpoints run1 --delete"
    })
public final class SyncCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "FROM", description = "The folder to copy from.")
  String source = "";

  @Parameters(index = "1", paramLabel = "TO", description = "It is made if it is missing.")
  String destination = "";

  @Option(names = "--delete", description = "Also remove from TO what FROM lacks.")
  boolean delete;

  @Mixin AccountFlag account = new AccountFlag();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    boolean sends = RemotePath.isRemote(destination);
    String local = sends ? source : destination;
    if (sends == RemotePath.isRemote(source) || local.isEmpty()) {
      throw new PluginException("one side must be a folder here, and the other JOB:PATH or :PATH");
    }
    RemotePath remote = account.path(sends ? destination : source);
    Sync sync = new Sync(Jobs.of(connection), Path.of(local), remote, delete);
    return sends ? sync.upload() : sync.download();
  }
}
