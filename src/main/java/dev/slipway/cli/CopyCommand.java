package dev.slipway.cli;

import dev.slipway.api.stream.Subresource;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = "Fetch a file or a folder from under a job's working directory.",
    footer = {"  kubectl slurm cp train:model.pt .", "  kubectl slurm cp train:checkpoints ./run1"})
final class CopyCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "JOB:PATH", description = "What to fetch.")
  String source = "";

  @Parameters(
      index = "1",
      paramLabel = "LOCAL",
      description = "Its new name, or an existing folder to put it in.")
  Path destination = Path.of("");

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    String[] jobAndPath = source.split(":", 2);
    if (jobAndPath.length < 2) {
      throw new PluginException(
          "cp only fetches, so write JOB:PATH first; to send files, use spec.files");
    }
    String job = new JobName().convert(jobAndPath[0]);
    String path = jobAndPath[1].isEmpty() ? "." : jobAndPath[1];
    Jobs jobs = Jobs.of(connection);
    try (Download download = new Download(Download.target(path, destination))) {
      // The API server ends such a request after a minute, so a long copy takes several.
      while (true) {
        String before = download.position();
        Query query = new Query().with("path", path).with("from", before.isEmpty() ? null : before);
        try (Answer answer = jobs.stream(job, Subresource.FILES, query)) {
          if (Frames.receive(answer, download::accept).isPresent()) {
            download.finish();
            return 0;
          }
        }
        if (download.position().equals(before)) {
          throw Frames.cutOff();
        }
      }
    } finally {
      Console.endProgress();
    }
  }
}
