package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.Checkpoint;
import dev.slipway.api.JobArray;
import dev.slipway.api.KeyReference;
import dev.slipway.api.Script;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.SlurmService;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.Turn;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.translate.container.ContainerRuntime;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a job into a {@link Submission} for a site. */
public final class Translation {
  private final SlurmJobSpec spec;
  private final String name;
  private final @Nullable String commit;
  private final @Nullable PackedArray packed;
  private final @Nullable KeptAllocation allocation;
  private final @Nullable String created;
  private final boolean serves;
  private final Site site;
  private final Set<String> adjustments = new LinkedHashSet<>();
  private final Map<String, byte[]> records = new TreeMap<>();

  private Translation(SlurmJob job, Site site, @Nullable KeptAllocation allocation) {
    this.name = job.getMetadata().getName();
    this.spec = KeptAllocation.asScript(PackedArray.forSlurm(job.getSpec()), name, site);
    this.packed = PackedArray.of(job.getSpec());
    this.allocation = allocation;
    this.created = job.getMetadata().getCreationTimestamp();
    this.commit = job.getMetadata().getAnnotations().get(SlurmJob.GIT_COMMIT);
    this.serves = job.getMetadata().getLabels().containsKey(SlurmService.LABEL);
    this.site = site;
  }

  /**
   * Throws {@link InvalidJob} or {@link MissingInput}.
   *
   * @param fetched the bytes at {@code spec.script.path}, where the job has one
   * @param dependencies the directory of each job that this one depends on, by that job's name
   * @param allocation the one that {@code spec.allocation} names
   */
  public static Submission of(
      SlurmJob job,
      Site site,
      Sources sources,
      byte @Nullable [] fetched,
      Function<String, JobDirectory> dependencies,
      @Nullable KeptAllocation allocation) {
    Validation.check(job.getSpec());
    try {
      return new Translation(job, site, allocation).translate(sources, fetched, dependencies);
    } catch (IllegalArgumentException e) {
      throw new InvalidJob(String.valueOf(e.getMessage()));
    }
  }

  /** For a job that is only shown or checked, whose dependencies need not exist. */
  public static Submission of(SlurmJob job, Site site, Sources sources, byte @Nullable [] fetched) {
    JobDirectory own = site.directory();
    return of(
        job,
        site,
        sources,
        fetched,
        other ->
            new JobDirectory(own.stateDir(), JobDirectory.key(own.namespace(), other, "RUNID")),
        null);
  }

  private Submission translate(
      Sources sources, byte @Nullable [] fetched, Function<String, JobDirectory> dependencies) {
    Script source = spec.script();
    BatchScript script = source == null ? null : script(source, sources, fetched);
    SiteRules rules = site.rules();
    Precedence settled =
        Precedence.settle(
            spec.request(),
            script == null ? List.of(List.of()) : site.cluster().settle(script.components()),
            rules,
            adjustments::add);
    if (allocation != null) {
      // The site has had its say on the allocation.
      adjustments.clear();
    } else if (spec.request().gpuType() != null
        && settled.effective().stream().noneMatch(option -> option.name().startsWith("gpus"))
        && adjustments.isEmpty()) {
      throw new InvalidJob(
          "spec.gpuType: there is no count of GPUs to go with it; add gpusPerNode or gpusPerTask");
    }
    Preamble preamble = Preamble.of(spec, rules, dependencies, adjustments::add);
    List<SbatchOption> options =
        RequestOptions.over(
            lifeCycle(),
            RequestOptions.over(
                settled.commandLine(), RequestOptions.under(settled.effective(), fallbacks())));
    if (script == null || submitDir() == null) {
      List<SbatchOption> effective = RequestOptions.over(options, settled.header().get(0));
      options = RequestOptions.over(OutputPatterns.anchored(site.directory(), effective), options);
    }
    SpareNodes spares = SpareNodes.of(spec, settled.effective());
    if (spares != null) {
      options = RequestOptions.over(spares.options(), options);
    }
    // --quiet would keep sbatch from printing the job's id.
    List<SbatchOption> quiet = List.of(new SbatchOption("quiet", null));
    options = RequestOptions.under(quiet, options);
    settled =
        new Precedence(
            options,
            settled.header().stream()
                .map(component -> RequestOptions.under(quiet, component))
                .toList());

    Map<String, byte[]> secrets =
        Inputs.gather(packed == null ? spec : packed.spec(), commit, site.directory(), sources);
    String batch;
    if (script == null) {
      batch = BatchText.launching(spec, settled, site, preamble, srunArgs(), secrets.keySet());
      List<SlurmJobSpec> first = InitContainers.of(spec);
      for (int i = 0; i < first.size(); i++) {
        add(InitContainers.name(i) + ".json", LaunchFileWriter.ofInitContainer(first.get(i)));
      }
    } else {
      batch = BatchText.wrapping(spec, script, settled, site, preamble);
      String workingDir = submitDir();
      if (workingDir != null) {
        add("submit-dir", workingDir);
        if (MissingDirectories.madeBy(site.rules().setup() + "\n" + preamble.setup())) {
          add(Submission.MAKE_SUBMIT_DIR, "");
        }
      }
    }
    MissingDirectories missing =
        MissingDirectories.forOutput(settled.effective(), site.directory());
    if (!missing.paths().isEmpty()) {
      add("output-dirs", String.join("\0", missing.paths()) + "\0");
    }
    String indices = RequestOptions.valueOf(settled.effective(), "array");
    if (indices != null) {
      add("indices", Validation.indices("--array", indices, IndexSet.MOST_ELEMENTS).toString());
    }
    List<String> words = options.stream().map(SbatchOption::argument).toList();
    List<String> scriptArgs = source == null ? List.of() : source.args();
    List<String> arguments =
        Stream.of(words, List.of(site.directory().batch()), scriptArgs)
            .flatMap(List::stream)
            .toList();
    Limits.checkArguments("sbatch", arguments);
    if (allocation == null) {
      add("arguments", String.join("\0", arguments) + "\0");
    } else {
      add(Turn.ALLOCATION, allocation.record(Instant.parse(requireNonNull(created))));
    }
    add("batch", batch);
    addLaunchFile(
        LaunchFileWriter.of(spec, script, settled.effective(), site, spares, preamble.setup()));
    add("format", JobDirectory.FORMAT + "\n");
    return new Submission(
        words,
        batch,
        records,
        secrets,
        List.copyOf(adjustments),
        preamble.lostSetup(),
        Stream.concat(
                script == null ? shortfalls() : script.warnings().stream(),
                missing.warnings().stream())
            .toList());
  }

  private List<String> srunArgs() {
    List<String> words = new ArrayList<>(packed == null ? List.of() : packed.srunOptions());
    if (allocation != null) {
      words.addAll(allocation.srunOptions(spec.request()));
    }
    site.rules()
        .settle(
            "srunArgs",
            spec.request(),
            request -> request.srunArgs().isEmpty() ? null : request.srunArgs(),
            adjustments::add)
        .ifPresent(words::addAll);
    Limits.checkArguments("srun", words);
    return words;
  }

  private void addLaunchFile(ObjectNode launch) {
    if (packed != null) {
      packed.addTo(launch, site.directory());
      packed.records().forEach(this::add);
    }
    if (allocation != null) {
      launch
          .withObject("/job/kept")
          .put("allocation", allocation.directory().key())
          .put("seconds", PackedArray.seconds("spec.timeLimit", spec.request().timeLimit()));
    }
    if (serves) {
      launch.put("serves", true);
    }
    add("launch.json", launch.toPrettyString() + "\n");
  }

  private Stream<String> shortfalls() {
    ContainerRuntime runtime = site.runtime();
    return Stream.ofNullable(spec.pod() == null || runtime == null ? null : runtime.lacksOfAPod())
        .map(lacks -> "On this cluster's runtime the container lacks %s.".formatted(lacks));
  }

  /** Elements copy the source, so Slurm must not write their output there. */
  private @Nullable String submitDir() {
    return spec.runsPerElement() ? null : SourceFolder.workingDir(spec, site.directory());
  }

  /** Reads the user's script, and stages its own bytes, with its line ends fixed. */
  private BatchScript script(Script source, Sources sources, byte @Nullable [] fetched) {
    KeyReference key = source.configMapKeyRef();
    byte[] bytes =
        source.inline() != null
            ? source.inline().getBytes(UTF_8)
            : key != null
                ? Inputs.read(sources, false, new KeyReference(key.name(), key.key(), false))
                : fetched;
    Limits.check("spec.script", requireNonNull(bytes).length, Limits.SCRIPT_BYTES, "bytes");
    // A script in an older encoding must keep its bytes too.
    Charset encoding =
        Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes) ? UTF_8 : ISO_8859_1;
    BatchScript script =
        InvalidJob.in("spec.script", () -> BatchScript.parse(new String(bytes, encoding)));
    Validation.checkHeader(script);
    records.put("script", script.text().getBytes(encoding));
    return script;
  }

  /** What is sent only if nobody has said otherwise. */
  private List<SbatchOption> fallbacks() {
    Script script = spec.script();
    if (script != null) {
      String file =
          script.fileName() != null
              ? script.fileName()
              : script.path() != null
                  ? script.path()
                  : script.configMapKeyRef() != null ? script.configMapKeyRef().key() : name;
      return List.of(new SbatchOption("job-name", file.substring(file.lastIndexOf('/') + 1)));
    }
    return List.of(
        new SbatchOption("job-name", name),
        new SbatchOption("output", OutputPatterns.slurmLog(site.directory(), spec.array() != null)),
        new SbatchOption("open-mode", "append"));
  }

  /** What the life-cycle fields ask of Slurm. */
  private List<SbatchOption> lifeCycle() {
    List<SbatchOption> options = new ArrayList<>();
    JobArray array = spec.array();
    if (array != null) {
      options.add(new SbatchOption("array", OptionChanges.array(array)));
    }
    Checkpoint checkpoint = spec.checkpoint();
    if (checkpoint != null) {
      // The job's program passes the warning on. It comes as URG, which is harmless if early.
      options.add(new SbatchOption("signal", "B:URG@" + checkpoint.leadSeconds()));
    }
    if ((spec.script() == null || spec.restart() != null)
        && !site.rules().drop().contains("requeue")) {
      options.add(new SbatchOption("requeue", null));
    }
    return options;
  }

  private void add(String file, String text) {
    records.put(file, text.getBytes(UTF_8));
  }
}
