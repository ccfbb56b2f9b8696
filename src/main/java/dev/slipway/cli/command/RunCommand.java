package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.follow.JobWatch;
import dev.slipway.cli.follow.LogFollower;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.RunManifest;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Interruption;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.slurm.SbatchOptions;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Send the current folder, run a command in it, follow its output, and exit with its code.",
      "COMMAND arrives as typed, but for $(NAME) of a --sweep or --env name."
    },
    customSynopsis = "kubectl slurm run [SBATCH OPTIONS] [OPTIONS] -- COMMAND [ARG]...",
    footer = {
      "  kubectl slurm run -N2 --gpus-per-node 4 --fetch 'out/*.json' -- python -m lab.train",
      "  kubectl slurm run --sweep LR=0.1,0.01 --detach -- python train.py --lr '$(LR)'"
    })
public final class RunCommand implements Callable<Integer> {
  @Mixin SweepFlags sweep = new SweepFlags();

  @Option(names = "--detach", description = "Print the job's name, and do not wait.")
  boolean detach;

  @Mixin RunFlags flags = new RunFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (detach && !flags.results.globs.isEmpty()) {
      throw new PluginException("--fetch waits for the job: leave out --detach, or use cp later");
    }
    SbatchOptions.CommandLine line = SbatchOptions.parseCommandLine(flags.sbatchWords);
    Manifest manifest = flags.manifest(line.options());
    RunManifest draft = new RunManifest((ObjectNode) manifest.job());
    sweep.addTo(draft);
    draft.command(line.operands());
    if (!draft.hasWorkload()) {
      throw new PluginException("give the command after --; see kubectl slurm run --help");
    }
    Optional<JsonNode> created = flags.create(manifest);
    if (created.isEmpty()) {
      return 0;
    }
    String name = created.get().at("/metadata/name").asText();
    if (detach) {
      Console.print(name + "\n");
      return 0;
    }
    Jobs jobs = manifest.jobs();
    JsonNode ended;
    try (Interruption unused = new Interruption(() -> Console.tell(howToGoOn(jobs, name)))) {
      Console.tell(JobName.reference(name) + " created");
      new LogFollower(jobs, name, draft.hasOneTask(flags.allocationSpec())).follow();
      ended = new JobWatch(jobs, jobs.get(name)).untilFinished(null);
    }
    boolean fetched = flags.results.fetch(jobs, ended);
    Console.tell(JobName.reference(name) + " " + StatusText.describe(ended));
    return Math.max(StatusText.exitCode(ended), fetched ? 0 : 1);
  }

  private static String howToGoOn(Jobs jobs, String name) {
    String job = name + " -n " + jobs.namespace();
    return "\nThe job goes on. To follow it: kubectl slurm logs -f %s\nTo stop it: kubectl slurm cancel %s"
        .formatted(job, job);
  }
}
