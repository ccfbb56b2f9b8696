package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.JobArray;
import dev.slipway.api.Mount;
import dev.slipway.api.Packing;
import dev.slipway.api.Request;
import dev.slipway.api.Restart;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.Variable;
import dev.slipway.attempt.Backlog;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.run.ElementStates;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.Tally;
import dev.slipway.run.pack.Ledger;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.Memory;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import dev.slipway.slurm.TimeLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A packed array as Slurm gets it: an ordinary array of allocations, whose one task on each node is
 * the worker that runs the elements.
 */
public record PackedArray(SlurmJobSpec spec, JobArray array, Packing packing) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Options that size an element, and so must be fields for the allocation to be sized by them. */
  private static final Pattern SIZES =
      Pattern.compile("nodes|ntasks.*|cpus-per-task|gpus.*|mem|time|time-min");

  /** Null for any other job. */
  static @Nullable PackedArray of(SlurmJobSpec spec) {
    JobArray array = spec.array();
    Packing packing = spec.packing();
    return array == null || packing == null ? null : new PackedArray(spec, array, packing);
  }

  /** What a job asks of Slurm, which is the spec itself unless that is packed. */
  public static SlurmJobSpec forSlurm(SlurmJobSpec spec) {
    PackedArray packed = of(spec);
    return packed == null ? spec : spec.with(packed::intoAllocations);
  }

  /** Throws {@link InvalidJob} for the first fault. */
  void check() {
    Validation.refuseFields(
        spec,
        "does not go with array.packing, whose elements are each one plain command",
        "script roles coordinator checkpoint watchdog pod initContainers output allocation");
    if (spec.command().isEmpty()) {
      throw new InvalidJob("spec.array.packing needs a command");
    }
    Request request = spec.request();
    if (Stream.of(request.nodes(), request.tasks(), request.tasksPerNode())
        .anyMatch(count -> count != null && count > 1)) {
      throw new InvalidJob(
          "a packed element is one task on one node: for more nodes, set spec.array.packing.nodes");
    }
    Restart restart = spec.restart();
    if (restart != null && (restart.spares() > 0 || restart.excludesSuspects())) {
      throw new InvalidJob(
          "spec.restart: spareNodes and excludeSuspectNodes do not go with array.packing");
    }
    for (SbatchOption option : SbatchOptions.parse(request.sbatchArgs())) {
      if (SIZES.matcher(option.name()).matches() || RequestOptions.asksForGpus(option)) {
        throw new InvalidJob(
            "spec.sbatchArgs: with array.packing, give --%s as a field, such as cpusPerTask or gpusPerNode"
                .formatted(option.name()));
      }
    }
    long allocation = seconds("spec.array.packing.timeLimit", packing.timeLimit());
    if (allocation > 0 && seconds("spec.timeLimit", request.timeLimit()) >= allocation) {
      throw new InvalidJob(
          "spec.timeLimit: an element's can never fit, unless it is less than spec.array.packing.timeLimit");
    }
    checkShared();
  }

  /** What is worked out once for a node cannot depend on the element. */
  private void checkShared() {
    Stream<String> values =
        spec.env().stream()
            .filter(
                one -> Boolean.TRUE.equals(one.expand()) || Boolean.TRUE.equals(one.substitute()))
            .map(Variable::value);
    String shared =
        Stream.of(values, Stream.of(spec.workingDir()), spec.mounts().stream().map(Mount::path))
            .flatMap(texts -> texts)
            .filter(Objects::nonNull)
            .collect(joining("\n"));
    List<String> own = new ArrayList<>(List.of("SLURM_ARRAY_TASK_ID"));
    array.sweep().axes().forEach(axis -> own.add(axis.name()));
    if (spec.runsPerElement()) {
      own.add(SourceFolder.VARIABLE);
    }
    for (String name : own) {
      if (Pattern.compile("\\$[{(]?" + Pattern.quote(name) + "\\b").matcher(shared).find()) {
        throw new InvalidJob(
            "packed elements share workingDir, mounts and env, so those cannot name %s: write $(%1$s) in the command"
                .formatted(name));
      }
    }
  }

  private void intoAllocations(ObjectNode job) {
    Request request = spec.request();
    int slots = packing.elementsPerNode();
    job.remove(List.of("args", "tasks", "gpusPerTask", "gpusPerNode", "timeLimit", "restart"));
    job.put("nodes", packing.nodeCount())
        .put("tasksPerNode", 1)
        .put("cpusPerTask", slots * cpus())
        .put("timeLimit", packing.timeLimit());
    int sharers = requireNonNullElse(packing.elementsPerGpu(), 1);
    if (gpus() > 0) {
      job.put("gpusPerNode", (slots + sharers - 1) / sharers * gpus());
    }
    if (request.memoryPerNode() != null) {
      job.put("memoryPerNode", Memory.parse(request.memoryPerNode()).mebibytes() * slots + "M");
    }
    if (packing.nodeCount() > 1) {
      job.withArrayProperty("sbatchArgs").add("--no-kill");
    }
    if (spec.runsPerElement() && SourceFolder.inElementFolder(spec) != null) {
      job.remove("workingDir");
    }
    job.putObject("array").put("indices", "0-" + (packing.allocationCount() - 1));
    job.putObject("binding").put("cpus", "skip").put("gpus", "skip");
  }

  /** One worker's death, or its node's, leaves the others at work. */
  List<String> srunOptions() {
    return List.of("--kill-on-bad-exit=0", "--no-kill", "--wait=0");
  }

  /** Makes a launch file's tasks the workers, and gives them the elements. */
  void addTo(ObjectNode launch, JobDirectory directory) {
    launch
        .putArray("command")
        .add("/proc/self/exe")
        .add("job-work")
        .add(directory.records().replace("$", "$$"))
        .add("$(RANK)");
    RestartPolicy renewal = Backlog.policy(0);
    launch
        .putObject("restart")
        .<ObjectNode>set("when", JSON.valueToTree(new TreeSet<>(renewal.when())))
        .set("uncounted", JSON.valueToTree(new TreeSet<>(renewal.uncounted())));
    ObjectNode job = launch.withObjectProperty("job").put("perElement", spec.runsPerElement());
    ObjectNode elements =
        job.putObject("packing")
            .put("slots", packing.elementsPerNode())
            .put("workers", packing.nodeCount() * packing.allocationCount())
            .put("seconds", seconds("spec.timeLimit", spec.request().timeLimit()))
            .put("graceSeconds", spec.graceSeconds())
            .put("cpus", cpus())
            .put("subfolder", spec.runsPerElement() ? SourceFolder.inElementFolder(spec) : null)
            .put("copiesSource", spec.source() != null);
    Stream.concat(spec.command().stream(), spec.args().stream())
        .forEach(elements.putArray("command")::add);
    binding().forEach(elements.putArray("binding")::add);
    elements.set("sweep", JSON.valueToTree(array.sweep().axes()));
    elements.set("restart", LaunchFileWriter.restart(spec.restart()));
  }

  /** The array's indices, and the tally with which it begins. */
  Map<String, String> records() {
    IndexSet all = IndexSet.parse(array.selectedIndices());
    ElementStates waiting = new ElementStates(IndexSet.EMPTY, IndexSet.EMPTY, IndexSet.EMPTY, all);
    return Map.of(
        Ledger.ELEMENTS, all.toString(), Tally.RECORD, waiting.tally(Tally.LONGEST_LIST).fields());
  }

  /** A count of GPUs wraps round the node's, which is how elements come to share them. */
  private List<String> binding() {
    ObjectNode asked = JSON.createObjectNode().put("cpus", "auto").put("gpus", "auto");
    if (spec.binding() != null) {
      asked.setAll(JSON.<ObjectNode>valueToTree(spec.binding()));
    }
    String gpus = asked.get("gpus").asText();
    return List.of(
        "--cpus=" + asked.get("cpus").asText(),
        "--gpus=" + (gpus.equalsIgnoreCase("auto") && gpus() > 0 ? String.valueOf(gpus()) : gpus));
  }

  private int cpus() {
    return requireNonNullElse(spec.request().cpusPerTask(), 1);
  }

  private int gpus() {
    Request request = spec.request();
    int otherwise = packing.elementsPerGpu() == null ? 0 : 1;
    return requireNonNullElse(
        request.gpusPerTask(), requireNonNullElse(request.gpusPerNode(), otherwise));
  }

  /** 0 for no limit. */
  static long seconds(String field, @Nullable String limit) {
    return limit == null
        ? 0
        : Math.max(0, InvalidJob.in(field, () -> TimeLimit.parse(limit)).seconds());
  }
}
