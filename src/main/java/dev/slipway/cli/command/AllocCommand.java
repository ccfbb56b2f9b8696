package dev.slipway.cli.command;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.GoDuration;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.ForeignOptions;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.RunManifest;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Format;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.slurm.SbatchOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Keep an allocation, in which run --allocation starts with no wait in the queue.",
    customSynopsis = "kubectl slurm alloc --name NAME [SBATCH OPTIONS] [--idle TIME]",
    footer = {
      "  kubectl slurm alloc --name dev --gpus-per-node 4 --time 4h",
      "  kubectl slurm run --allocation dev -- python train.py"
    })
public final class AllocCommand implements Callable<Integer> {
  /** The fields of a project's file that say what to ask of Slurm. */
  private static final List<String> REQUEST =
      List.of(
          ("cluster nodes tasks tasksPerNode cpusPerTask gpusPerNode gpusPerTask gpuType memoryPerNode"
                  + " memoryPerCpu memoryPerGpu timeLimit partition account qos constraint"
                  + " reservation exclude exclusive sbatchArgs")
              .split(" ", -1));

  @Parameters(hidden = true)
  List<String> sbatchWords = new ArrayList<>();

  @Option(names = "--name", paramLabel = "NAME", description = "Default: alloc, with a suffix.")
  @Nullable String name;

  @Option(
      names = "--idle",
      paramLabel = "TIME",
      converter = GoDuration.class,
      description = "End it after so long with no job. Default: 10m.")
  @Nullable Duration idle;

  @Mixin DryRunFlag dryRun = new DryRunFlag();
  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    SbatchOptions.CommandLine line = SbatchOptions.parseCommandLine(sbatchWords);
    if (!line.operands().isEmpty()) {
      throw new PluginException("alloc takes no command: give that to run --allocation");
    }
    Manifest manifest = RunFlags.base(null, Path.of("."), connection);
    ObjectNode job = (ObjectNode) manifest.job();
    ObjectNode reserve = job.withObjectProperty("spec").retain(REQUEST).putObject("reserve");
    if (idle != null) {
      reserve.put("idleSeconds", Math.max(1, idle.toSeconds()));
    }
    job.withObjectProperty("metadata").remove(List.of("name", "generateName"));
    RunManifest draft = new RunManifest(job);
    draft.name(name, line.options(), "alloc");
    draft.options(line.options());
    if (dryRun.where == DryRunFlag.Where.client) {
      Console.print(Format.yaml.of(job));
      return 0;
    }
    ForeignOptions.confirm(
        line.options().stream().filter(ForeignOptions::isForeign).toList(), manifest);
    if (name != null && !dryRun.isSet()) {
      makeWay(manifest.jobs(), name);
    }
    JsonNode created = manifest.jobs().create(job, dryRun.isSet());
    Console.print(
        dryRun.isSet() ? Format.yaml.of(created) : created.at("/metadata/name").asText() + "\n");
    return 0;
  }

  /** An allocation that has ended has no results to lose, so its name can be had again. */
  private static void makeWay(Jobs jobs, String name) throws IOException {
    try {
      JsonNode old = jobs.get(name);
      if (old.path("spec").has("reserve") && StatusText.isFinished(old)) {
        jobs.delete(name);
      }
    } catch (PluginException e) {
      if (e.httpStatus() != HTTP_NOT_FOUND) {
        throw e;
      }
    }
  }
}
