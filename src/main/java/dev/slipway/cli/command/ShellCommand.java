package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.GoDuration;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.RunManifest;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Interruption;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.slurm.SbatchOptions;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Send the current folder, and open a shell in it on a node. Leaving ends the job.",
    customSynopsis = "kubectl slurm shell [SBATCH OPTIONS] [OPTIONS] [-- COMMAND [ARG]...]",
    footer = "  kubectl slurm shell --gpus-per-node 1 --time 1h")
public final class ShellCommand implements Callable<Integer> {
  /**
   * Each task holds its node until the shell is left, or until no command that {@code exec} started
   * there has been alive for so many seconds. The init names those beside $SLIPWAY_DONE.
   */
  private static final String HOLD =
      """
      trap 'exit 0' USR2
      idle=0
      while [ $idle -lt $1 ]; do
        sleep 5 & wait
        idle=$((idle + 5))
        for visitor in "${SLIPWAY_DONE%/*}/visitor.$SLURMD_NODENAME".*; do
          [ -d "/proc/${visitor##*.}" ] && idle=0
        done
      done
      exit 0""";

  @Option(
      names = "--idle",
      paramLabel = "TIME",
      converter = GoDuration.class,
      description = "End the job after so long with no terminal. Default: 5m.")
  Duration idle = Duration.ofMinutes(5);

  @Mixin RunFlags flags = new RunFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    SbatchOptions.CommandLine line = SbatchOptions.parseCommandLine(flags.sbatchWords);
    Manifest manifest = flags.manifest(line.options());
    if (manifest.job().path("spec").has("array")) {
      throw new PluginException("a shell is one allocation, and cannot be an array");
    }
    RunManifest draft = new RunManifest((ObjectNode) manifest.job());
    draft.command(List.of("sh", "-c", HOLD, "shell", Long.toString(Math.max(1, idle.toSeconds()))));
    // A project's watchdog would take a shell for a hang.
    draft.set("watchdog=");
    Jobs jobs = manifest.jobs();
    Optional<JsonNode> created = flags.create(manifest);
    if (created.isEmpty()) {
      return 0;
    }
    String name = created.get().at("/metadata/name").asText();
    int exitCode;
    try (Interruption unused = new Interruption(() -> cancel(jobs, name))) {
      Console.tell(JobName.reference(name) + " created");
      try {
        exitCode = enter(jobs, name, line.operands());
        jobs.ask(name, Subresource.SIGNAL, new Query().with("signal", "USR2"), null);
      } catch (IOException | PluginException e) {
        cancel(jobs, name);
        throw e;
      }
    }
    return Math.max(exitCode, flags.results.fetch(jobs, jobs.get(name)) ? 0 : 1);
  }

  private int enter(Jobs jobs, String name, List<String> command)
      throws IOException, InterruptedException {
    // The log of the first task exists once its image is pulled and setup has run.
    Query firstTask = new Query().with("tail", 0);
    try (Answer answer = jobs.stream(name, Subresource.LOG, firstTask)) {
      Frames.receive(answer, frame -> {}).orElseThrow(Frames::cutOff);
    }
    JsonNode job = jobs.get(name);
    if (StatusText.isFinished(job)) {
      throw new PluginException(JobName.reference(name) + " " + StatusText.describe(job));
    }
    ExecCommand exec = new ExecCommand();
    exec.job.name = name;
    exec.command = command;
    return exec.enter(jobs);
  }

  private static void cancel(Jobs jobs, String name) throws IOException {
    JsonNode answer = jobs.ask(name, Subresource.CANCEL, new Query(), null);
    Console.tell(JobName.withMessage(name, answer));
  }
}
