package dev.slipway.cli.command;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.Mistakes;
import dev.slipway.cli.files.Fetching;
import dev.slipway.cli.files.PendingSnapshot;
import dev.slipway.cli.files.RemotePath;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.Exports;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.RunManifest;
import dev.slipway.cli.terminal.Console;
import dev.slipway.slurm.SbatchOption;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code run} and {@code shell} share: from their flags to a job that has been created. */
final class RunFlags {
  @Parameters(hidden = true)
  List<String> sbatchWords = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Default: the folder's, with a suffix.")
  @Nullable String name;

  @Option(names = "--image", paramLabel = "IMAGE", description = "Default: run on the host.")
  @Nullable String image;

  @Option(names = "--env", paramLabel = "NAME[=VALUE]", description = "With no value, yours.")
  List<String> env = new ArrayList<>();

  @Option(names = "--env-from", paramLabel = "secret/NAME", description = "Or configmap/NAME.")
  List<String> envFrom = new ArrayList<>();

  @Option(names = "--setup", paramLabel = "TEXT", description = "Bash to run before the tasks.")
  @Nullable String setup;

  @Option(names = "--source", paramLabel = "DIR", description = "Default: the current folder.")
  @Nullable Path source;

  @Option(names = "--no-source", description = "Send no folder.")
  boolean noSource;

  @Option(
      names = "--fetch",
      paramLabel = "GLOB",
      description = "At the end, bring back what the job made or changed of these.")
  List<String> fetch = new ArrayList<>();

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "A manifest to start from.")
  @Nullable String file;

  @Mixin LimitFlags limits = new LimitFlags();

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  /** An edit after this is not in the snapshot, and must not be fetched over. */
  private final Instant began = Instant.now();

  private @Nullable PendingSnapshot snapshot;

  /** The job that the flags describe, before it has a command or a snapshot. */
  Manifest manifest(List<SbatchOption> options) throws IOException {
    if (noSource && source != null) {
      throw new PluginException("give --source or --no-source, not both");
    }
    for (String glob : fetch) {
      if (glob.startsWith("/") || List.of(glob.split("/", -1)).contains("..")) {
        throw new PluginException("--fetch " + glob + ": give a path inside the working directory");
      }
    }
    if (!noSource && file == null) {
      snapshot = readFolder();
    }
    Manifest base =
        file == null
            ? new Manifest(Jobs.of(connection), Documents.object())
            : only(Manifest.read(file, connection));
    RunManifest job = new RunManifest((ObjectNode) base.job());
    Path folderName = folder().toRealPath().getFileName();
    job.name(name, options, String.valueOf(folderName));
    job.options(options).text("image", image).text("setup", setup);
    env.forEach(variable -> job.env(variable, System.getenv(), Console::warn));
    Exports.carry(options, System.getenv(), ((ObjectNode) base.job()).withObjectProperty("spec"))
        .forEach(Console::warn);
    envFrom.forEach(job::envFrom);
    return base;
  }

  /** Sends the folder, unless the manifest has a source of its own, and creates the job. */
  JsonNode create(Manifest manifest) throws IOException, InterruptedException {
    ObjectNode job = (ObjectNode) manifest.job();
    if (noSource) {
      job.withObjectProperty("spec").remove("source");
    } else if (source != null || !job.path("spec").has("source")) {
      (snapshot != null ? snapshot : readFolder()).attach(job, manifest.jobs());
    }
    return manifest.jobs().create(job, false);
  }

  /** Brings back what --fetch names. Returns whether all of it could be read. */
  boolean fetchResults(Jobs jobs, JsonNode job) throws IOException, InterruptedException {
    if (fetch.isEmpty() || job.at("/status/startTime").isMissingNode()) {
      return true;
    }
    boolean whole = true;
    Set<Path> fetched = new HashSet<>();
    for (String glob : fetch) {
      RemotePath remote = new RemotePath(job.at("/metadata/name").asText(), glob, null);
      try {
        whole &= new Fetching(jobs, remote).results(Path.of("").toRealPath(), began, fetched) == 0;
      } catch (IOException | PluginException e) {
        boolean noMatch = e instanceof PluginException refusal && refusal.httpStatus() == 404;
        Console.warn(
            "--fetch "
                + glob
                + ": "
                + (noMatch ? "the job made no such file" : Mistakes.describe(e)));
        whole &= noMatch;
      }
    }
    return whole;
  }

  private PendingSnapshot readFolder() {
    return new PendingSnapshot(folder(), limits.limits());
  }

  private Path folder() {
    return requireNonNullElse(source, Path.of("."));
  }

  private Manifest only(List<Manifest> manifests) {
    if (manifests.size() > 1) {
      throw new PluginException(file + " holds several SlurmJobs: give a file with one");
    }
    return manifests.get(0);
  }
}
