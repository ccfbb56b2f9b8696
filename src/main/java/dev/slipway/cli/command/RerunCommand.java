package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.Phase;
import dev.slipway.cli.files.GitState;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.RunManifest;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.slurm.SbatchOptions;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Create a new job from another's spec and source, and print its name.",
    customSynopsis = "kubectl slurm rerun JOB [SBATCH OPTIONS] [OPTIONS] [-- COMMAND [ARG]...]",
    footer = {
      "  kubectl slurm rerun train --time 4h --env LR=0.01",
      "  kubectl slurm logs -f $(kubectl slurm rerun sweep --failed)"
    })
public final class RerunCommand implements Callable<Integer> {
  @Mixin JobArgument job = new JobArgument();

  @Option(names = "--failed", description = "Only the elements of an array that have failed.")
  boolean failed;

  @Mixin SweepFlags sweep = new SweepFlags();

  @Mixin RunFlags flags = new RunFlags();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (flags.file != null || !flags.results.globs.isEmpty()) {
      throw new PluginException(
          "-f and --fetch are for run: to fetch, use kubectl slurm wait --fetch");
    }
    flags.check();
    // The job's name is the first of these words too.
    SbatchOptions.CommandLine line =
        SbatchOptions.parseCommandLine(flags.sbatchWords.subList(1, flags.sbatchWords.size()));
    Jobs jobs = Jobs.of(flags.connection);
    ObjectNode manifest = manifest(failed ? jobs.getWhole(job.name) : jobs.get(job.name));
    flags.change(manifest, line.options());
    RunManifest draft = new RunManifest(manifest);
    sweep.addTo(draft);
    draft.command(line.operands());
    flags
        .create(new Manifest(jobs, manifest), true)
        .ifPresent(created -> Console.print(created.at("/metadata/name").asText() + "\n"));
    return 0;
  }

  /** Only Kueue's labels are copied, since others may give the job to whatever made the first. */
  ObjectNode manifest(JsonNode first) {
    String name = flags.name;
    ObjectNode manifest = Jobs.manifest();
    manifest
        .putObject("metadata")
        .put(
            name != null ? "name" : "generateName",
            name != null ? name : first.at("/metadata/generateName").asText(job.name + "-"));
    for (String key : List.of("kueue.x-k8s.io/queue-name", "kueue.x-k8s.io/priority-class")) {
      first
          .at("/metadata/labels")
          .optional(key)
          .ifPresent(value -> manifest.withObject("/metadata/labels").set(key, value));
    }
    ObjectNode commit = Documents.object();
    for (String key : List.of(GitState.COMMIT, GitState.BRANCH, GitState.DIRTY)) {
      first.at("/metadata/annotations").optional(key).ifPresent(value -> commit.set(key, value));
    }
    if (!commit.isEmpty() && flags.source == null) {
      manifest.withObjectProperty("metadata").set("annotations", commit);
    }
    ObjectNode spec = first.path("spec").deepCopy();
    JsonNode status = first.path("status");
    spec.remove("suspend");
    // A snapshot is kept on one cluster, and a branch may have moved.
    if (status.has("cluster")) {
      spec.set("cluster", status.get("cluster"));
    }
    if (status.has("source") && spec.at("/source/git") instanceof ObjectNode git) {
      git.set("revision", status.get("source"));
    }
    if (failed && status.at("/array/failed").isTextual()) {
      spec.withObjectProperty("array").set("indices", status.at("/array/failed"));
    } else if (failed && !status.path("phase").asText().equals(Phase.Failed.name())) {
      throw new PluginException(
          "nothing of " + job.name + " has failed: it is " + StatusText.describe(first));
    }
    return manifest.set("spec", spec);
  }
}
