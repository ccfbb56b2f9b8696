package dev.slipway.cli.command;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.files.GitState;
import dev.slipway.cli.files.PendingSnapshot;
import dev.slipway.cli.follow.JobWatch;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.Exports;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.ScriptFile;
import dev.slipway.cli.manifest.ScriptManifest;
import dev.slipway.cli.manifest.StoredValues;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Format;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Submit a batch script, with sbatch's own options.",
      "A number after -n is sbatch's count of tasks, and a file after -o is its output file.",
      "--chdir is a directory on the cluster, --dependency takes SlurmJobs' names, --parsable",
      "prints the name alone, and --wait, --wrap and --test-only work as in sbatch."
    },
    customSynopsis = "kubectl slurm submit [OPTIONS] [SBATCH OPTIONS] SCRIPT [ARG]...",
    footer = {
      "  kubectl slurm submit -N 2 --gpus-per-node=4 -t 2h -D '$SCRATCH/run1' train.sh --lr 0.1",
      "  first=$(kubectl slurm submit --parsable prepare.sh)",
      "  kubectl slurm submit --dependency=afterok:$first --wait train.sh"
    })
public final class SubmitCommand implements Callable<Integer> {
  private static final Set<String> ACTED_ON_HERE =
      Set.of("wrap", "wait", "test-only", "parsable", "quiet");

  /** As long as sbatch takes on a busy controller. */
  private static final Duration ANSWER_TIME = Duration.ofSeconds(5);

  @Parameters(hidden = true)
  List<String> sbatchWords = new ArrayList<>();

  @Option(names = "--name", paramLabel = "NAME", description = "Default: the job's, with a suffix.")
  @Nullable String name;

  @Mixin DryRunFlag dryRun = new DryRunFlag();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "name, json or yaml.")
  @Nullable Format format;

  @Option(names = "--source", paramLabel = "DIR", description = "A folder to send, and to run in.")
  @Nullable Path source;

  @Mixin LimitFlags limits = new LimitFlags();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  private final StoredValues stored = new StoredValues();

  @Override
  public Integer call() throws IOException, InterruptedException {
    SbatchOptions.CommandLine line = SbatchOptions.parseCommandLine(sbatchWords);
    ObjectNode manifest = manifest(line);
    if (name != null) {
      manifest.putObject("metadata").put("name", name);
    }
    new GitState(requireNonNullElse(source, Path.of("."))).annotate(manifest);
    if (source != null) {
      find(line, "chdir")
          .ifPresent(chdir -> manifest.withObjectProperty("spec").put("workingDir", chdir.value()));
      boolean sends = !dryRun.isSet() && find(line, "test-only").isEmpty();
      new PendingSnapshot(source, limits.limits())
          .attach(manifest, sends ? Jobs.of(connection) : null);
    }
    if (dryRun.where == DryRunFlag.Where.client) {
      report(manifest, line);
      return 0;
    }
    Jobs jobs = Jobs.of(connection);
    if (find(line, "test-only").isPresent()) {
      return CheckCommand.report(new Manifest(jobs, manifest).check("test"), new ReportFormat());
    }
    JsonNode job = stored.create(jobs, manifest, dryRun.isSet());
    boolean waits = !dryRun.isSet() && find(line, "wait").isPresent();
    if (!dryRun.isSet() && !waits) {
      passOnRefusal(jobs, job);
    }
    report(job, line);
    if (!waits) {
      return 0;
    }
    JsonNode ended = new JobWatch(jobs, job).untilFinished(null);
    Console.tell(ended.at("/metadata/name").asText() + ": " + StatusText.describe(ended));
    return StatusText.exitCode(ended);
  }

  /** Fails as sbatch does, if the answer comes soon. */
  private static void passOnRefusal(Jobs jobs, JsonNode created) throws InterruptedException {
    JsonNode job;
    try {
      job = new JobWatch(jobs, created).briefly(SubmitCommand::hasAnswerOrWaits, ANSWER_TIME);
    } catch (PluginException e) {
      // The job exists, so its name must be printed, also for a user who may not watch it.
      return;
    }
    if (job.at("/status/reason").asText().matches("Rejected|Invalid")) {
      throw new PluginException(
          JobName.reference(job.at("/metadata/name").asText()) + " " + StatusText.describe(job));
    }
  }

  private static boolean hasAnswerOrWaits(JsonNode job) {
    return !job.at("/status/reason").asText().matches("|Connecting|InstallingInit|Submitting");
  }

  private ObjectNode manifest(SbatchOptions.CommandLine line) throws IOException {
    List<SbatchOption> options =
        line.options().stream().filter(option -> !ACTED_ON_HERE.contains(option.name())).toList();
    List<String> operands = line.operands();
    Optional<SbatchOption> wrap = find(line, "wrap");
    if (wrap.isPresent()) {
      if (!operands.isEmpty()) {
        throw new PluginException(
            "--wrap stands for the script: remove \"" + operands.get(0) + '"');
      }
      BatchScript script = ScriptFile.parse("#!/bin/sh\n" + wrap.get().value() + "\n", "--wrap");
      return submitted(options, script, "wrap", List.of(), System.getenv());
    }
    if (operands.isEmpty() && Console.isTerminal(0)) {
      throw new PluginException("name the script to submit; see kubectl slurm submit --help");
    }
    String file = operands.isEmpty() ? "-" : operands.get(0);
    if (file.equals(":")) {
      throw new PluginException("write a heterogeneous job in the header, with #SBATCH hetjob");
    }
    String text = Console.read(file);
    Map<String, String> secrets =
        Exports.secrets(ScriptFile.parseQuietly(text, file).components().get(0));
    Map<String, String> here = new HashMap<>(System.getenv());
    if (find(line, "export").isEmpty()) {
      here.putAll(secrets);
    }
    return submitted(
        options,
        ScriptFile.parse(Exports.withoutValues(secrets, text), file),
        ScriptFile.baseName(file),
        operands.stream().skip(1).toList(),
        here);
  }

  private ObjectNode submitted(
      List<SbatchOption> options,
      BatchScript script,
      String fileName,
      List<String> arguments,
      Map<String, String> here) {
    ObjectNode job = ScriptManifest.submitted(options, script, fileName, arguments);
    List<SbatchOption> lastWins = new ArrayList<>(script.components().get(0));
    lastWins.addAll(options);
    Exports.carry(lastWins, here, job.withObjectProperty("spec"), stored).forEach(Console::warn);
    return job;
  }

  private void report(JsonNode job, SbatchOptions.CommandLine line) {
    String created = job.at("/metadata/name").asText(job.at("/metadata/generateName").asText());
    if (format != null) {
      Console.print(format.of(job));
    } else if (find(line, "parsable").isPresent()) {
      Console.print(created + "\n");
    } else if (find(line, "quiet").isEmpty()) {
      String suffix = dryRun.isSet() ? " (dry run)" : "";
      Console.print(JobName.reference(created) + " created" + suffix + "\n");
    }
  }

  private static Optional<SbatchOption> find(SbatchOptions.CommandLine line, String name) {
    return line.options().stream().filter(o -> o.name().equals(name)).reduce((a, later) -> later);
  }
}
