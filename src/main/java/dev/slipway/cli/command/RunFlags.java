package dev.slipway.cli.command;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.files.GitState;
import dev.slipway.cli.files.PendingSnapshot;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.manifest.Exports;
import dev.slipway.cli.manifest.ForeignOptions;
import dev.slipway.cli.manifest.Manifest;
import dev.slipway.cli.manifest.RunManifest;
import dev.slipway.cli.manifest.StoredValues;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Format;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.slurm.SbatchOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * What {@code run}, {@code shell} and {@code rerun} share: from their flags to a job that has been
 * created.
 */
final class RunFlags {
  private static final String PROJECT_FILE = ".slipway.yaml";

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

  @Option(
      names = "--build",
      paramLabel = "TEXT",
      description = "Bash that fills $SLIPWAY_BUILD, once.")
  @Nullable String build;

  @Option(names = "--build-input", paramLabel = "GLOB", description = "Files that the build reads.")
  List<String> buildInputs = new ArrayList<>();

  @Option(
      names = "--continue",
      paramLabel = "JOB",
      converter = JobName.class,
      description = "Run this code over what that job has written.")
  @Nullable String earlier;

  @Option(
      names = "--allocation",
      paramLabel = "JOB",
      converter = JobName.class,
      description = "Run in the allocation that this job keeps; see alloc.")
  @Nullable String allocation;

  @Option(names = "--source", paramLabel = "DIR", description = "Default: the current folder.")
  @Nullable Path source;

  @Option(names = "--no-source", description = "Send no folder.")
  boolean noSource;

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "A manifest to start from. Default: the folder's " + PROJECT_FILE + ".")
  @Nullable String file;

  @Option(
      names = "--set",
      paramLabel = "FIELD=YAML",
      description = "Any field of the spec, such as restart.when=[Error].")
  List<String> fields = new ArrayList<>();

  @Option(names = "--label", paramLabel = "KEY=VALUE", description = "A label, for list -l.")
  List<String> labels = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "With --dry-run: yaml, the default, or json.")
  @Nullable Format format;

  @Mixin DryRunFlag dryRun = new DryRunFlag();
  @Mixin FetchFlag results = new FetchFlag();
  @Mixin LimitFlags limits = new LimitFlags();
  @Mixin ConnectionFlags connection = new ConnectionFlags();

  private @Nullable PendingSnapshot snapshot;
  private final StoredValues stored = new StoredValues();
  private List<SbatchOption> foreign = List.of();
  private ObjectNode allocationSpec = Documents.object();

  /** The job that the flags describe, before it has a command or a snapshot. */
  Manifest manifest(List<SbatchOption> options) throws IOException {
    check();
    if (!noSource && file == null) {
      snapshot = readFolder();
    }
    Manifest base = base(file, folder(), connection);
    Path folderName = folder().toRealPath().getFileName();
    new RunManifest((ObjectNode) base.job()).name(name, options, String.valueOf(folderName));
    change((ObjectNode) base.job(), options);
    return base;
  }

  void check() {
    if (noSource && source != null) {
      throw new PluginException("give --source or --no-source, not both");
    }
    if (format != null && !dryRun.isSet()) {
      throw new PluginException(
          "-o " + format + " is for --dry-run: without it the job's output is printed");
    }
    results.check();
  }

  /** Lays the flags over what a manifest has. */
  void change(ObjectNode manifest, List<SbatchOption> options) {
    RunManifest job = new RunManifest(manifest);
    job.options(options).text("image", image).text("setup", setup).text("allocation", allocation);
    job.build(build, buildInputs);
    job.continueFrom(earlier);
    env.forEach(variable -> job.env(variable, System.getenv(), stored));
    Exports.carry(options, System.getenv(), manifest.withObjectProperty("spec"), stored)
        .forEach(Console::warn);
    envFrom.forEach(job::envFrom);
    labels.forEach(job::label);
    fields.forEach(job::set);
    stored.renew(manifest.path("spec"), System.getenv());
    foreign = options.stream().filter(ForeignOptions::isForeign).toList();
  }

  /** Sends the folder, unless the manifest has a source of its own, and creates the job. */
  Optional<JsonNode> create(Manifest manifest) throws IOException, InterruptedException {
    return create(manifest, manifest.job().path("spec").has("source"));
  }

  /**
   * A dry run prints the job instead, and returns nothing.
   *
   * @param keepsSource whether the manifest's source, or its lack of one, stays unless a flag says
   *     otherwise
   */
  Optional<JsonNode> create(Manifest manifest, boolean keepsSource)
      throws IOException, InterruptedException {
    ObjectNode job = (ObjectNode) manifest.job();
    boolean offline = dryRun.where == DryRunFlag.Where.client;
    if (!offline) {
      ForeignOptions.confirm(foreign, manifest);
      joinAllocation(job.withObjectProperty("spec"), manifest.jobs());
    }
    if (noSource || source != null || !keepsSource) {
      GitState git = new GitState(folder());
      job.withObjectProperty("spec").remove("source");
      if (!noSource) {
        (snapshot != null ? snapshot : readFolder())
            .attach(job, dryRun.isSet() ? null : manifest.jobs());
      }
      git.annotate(job);
    }
    JsonNode created = offline ? job : stored.create(manifest.jobs(), job, dryRun.isSet());
    if (dryRun.isSet()) {
      Console.print(requireNonNullElse(format, Format.yaml).of(created));
      return Optional.empty();
    }
    return Optional.of(created);
  }

  /** That of the allocation which the created job has joined; empty if it has joined none. */
  ObjectNode allocationSpec() {
    return allocationSpec;
  }

  /** The manifest to start from: the file's, or else the folder's own if it has one. */
  static Manifest base(@Nullable String file, Path folder, ConnectionFlags connection)
      throws IOException {
    String start = file;
    Path project = folder.resolve(PROJECT_FILE).normalize();
    if (start == null && Files.exists(project)) {
      start = project.toString();
      Console.tell("Starting from " + start);
    }
    if (start == null) {
      return new Manifest(Jobs.of(connection), Documents.object());
    }
    List<Manifest> manifests = Manifest.read(start, connection);
    if (manifests.size() > 1) {
      throw new PluginException(start + " holds several SlurmJobs: give a file with one");
    }
    return manifests.get(0);
  }

  /** The job goes to its allocation's cluster, and a mistyped name is not waited for. */
  private void joinAllocation(ObjectNode spec, Jobs jobs) throws IOException {
    if (!spec.has("allocation")) {
      return;
    }
    JsonNode keeper = jobs.get(spec.get("allocation").asText());
    if (StatusText.isFinished(keeper)) {
      throw new PluginException(
          "the allocation %s has ended: get another with kubectl slurm alloc --name %1$s"
              .formatted(spec.get("allocation").asText()));
    }
    allocationSpec = keeper.withObjectProperty("spec");
    keeper
        .path("status")
        .optional("cluster")
        .or(() -> keeper.path("spec").optional("cluster"))
        .ifPresent(cluster -> spec.putIfAbsent("cluster", cluster));
  }

  private PendingSnapshot readFolder() {
    return new PendingSnapshot(folder(), limits.limits());
  }

  private Path folder() {
    return requireNonNullElse(source, Path.of("."));
  }
}
