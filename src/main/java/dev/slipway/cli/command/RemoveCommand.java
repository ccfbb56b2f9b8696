package dev.slipway.cli.command;

import dev.slipway.cli.files.RemotePath;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Remove files under a job's working directory, or with :PATH the account's.",
    footer = {"  kubectl slurm rm train:core.1234", "  kubectl slurm rm -r ':$SCRATCH/old-data'"})
public final class RemoveCommand implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "PATH", description = "JOB:PATH or :PATH.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = {"-r", "--recursive"},
      description = "Also a folder, with all that it holds.")
  boolean recursive;

  @Mixin AccountFlag account = new AccountFlag();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    if (!paths.stream().allMatch(RemotePath::isRemote)) {
      throw new PluginException("write JOB:PATH or :PATH; a job is removed with kubectl delete");
    }
    Jobs jobs = Jobs.of(connection);
    for (String path : paths) {
      RemotePath remote = account.path(path);
      remote.remove(jobs, remote.query().with("recursive", recursive));
    }
    return 0;
  }
}
