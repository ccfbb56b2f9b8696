package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.Phase;
import dev.slipway.cli.files.GitState;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.StatusText;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Create a new job from another's spec and source, and print its name.",
    footer = {
      "  kubectl slurm rerun train",
      "  kubectl slurm logs -f $(kubectl slurm rerun sweep --failed)"
    })
public final class RerunCommand implements Callable<Integer> {
  @Mixin JobArgument job = new JobArgument();

  @Option(names = "--failed", description = "Only the elements of an array that have failed.")
  boolean failed;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Default: the job's, with a new suffix.")
  @Nullable String name;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Jobs jobs = Jobs.of(connection);
    Console.print(
        jobs.create(manifest(jobs.get(job.name)), false).at("/metadata/name").asText() + "\n");
    return 0;
  }

  /** Labels are not copied, since they may give the job to whatever made the first. */
  ObjectNode manifest(JsonNode first) {
    ObjectNode manifest = Jobs.manifest();
    manifest
        .putObject("metadata")
        .put(
            name != null ? "name" : "generateName",
            name != null ? name : first.at("/metadata/generateName").asText(job.name + "-"));
    ObjectNode commit = Documents.object();
    for (String key : List.of(GitState.COMMIT, GitState.BRANCH, GitState.DIRTY)) {
      first.at("/metadata/annotations").optional(key).ifPresent(value -> commit.set(key, value));
    }
    if (!commit.isEmpty()) {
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
