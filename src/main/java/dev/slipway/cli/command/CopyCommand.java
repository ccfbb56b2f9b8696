package dev.slipway.cli.command;

import dev.slipway.cli.files.Download;
import dev.slipway.cli.files.Fetching;
import dev.slipway.cli.files.FileUpload;
import dev.slipway.cli.files.RemotePath;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Copy a file or a folder from the cluster, or to it.",
      "JOB:PATH is under a job's working directory. :PATH is the account's, from its home."
    },
    footer = {
      "  kubectl slurm cp train:checkpoints ./run1",
      "  kubectl slurm cp 'train:out/*.json' results",
      "  kubectl slurm cp train:metrics.json - | jq .loss",
      "  kubectl slurm cp corpus.tar ':$SCRATCH/data/'"
    })
public final class CopyCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "FROM",
      description = "JOB:PATH or :PATH, either of which may be a glob; or a local path.")
  String source = "";

  @Parameters(
      index = "1",
      paramLabel = "TO",
      description = "Its new name, an existing folder to put it in, or - to print a file.")
  String destination = "";

  @Mixin AccountFlag account = new AccountFlag();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    boolean sends = RemotePath.isRemote(destination);
    if (RemotePath.isRemote(source) && !(sends && Files.exists(Path.of(source)))) {
      RemotePath remote = account.path(source);
      return destination.equals("-")
          ? new Fetching(Jobs.of(connection), remote).print()
          : fetch(remote, Path.of(destination));
    }
    if (!sends) {
      throw new PluginException("one side must be on the cluster: write JOB:PATH or :PATH");
    }
    RemotePath target = account.path(destination);
    FileUpload.of(source).send(Jobs.of(connection), target);
    return 0;
  }

  private int fetch(RemotePath remote, Path local) throws IOException, InterruptedException {
    Fetching fetching = new Fetching(Jobs.of(connection), remote);
    try {
      return fetching.literal(Download.target(remote.path(), local));
    } catch (PluginException e) {
      if (!remote.mayBeGlob(e)) {
        throw e;
      }
      return fetching.matches(Download.target(".", local));
    }
  }
}
