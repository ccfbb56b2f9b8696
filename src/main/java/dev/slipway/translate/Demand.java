package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Request;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.Memory;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much a job asks for: by an inline script's header, then its fields, then its sbatchArgs, of
 * which the last counts.
 */
public final class Demand {
  private static final Pattern GPU_GRES =
      Pattern.compile("(?:gres[:/])?gpu(?::[^:]+?)??(?::(\\d+))?");
  private static final List<String> MEMORY = List.of("mem", "mem-per-cpu", "mem-per-gpu");

  /** By sbatch's names; memory is in MiB. */
  private final Map<String, Long> asked = new HashMap<>();

  private @Nullable String array;
  private int spares;

  /**
   * That of a packed array is its allocations', and that of a heterogeneous job its first part's.
   */
  public static Demand of(SlurmJobSpec job) {
    return ofComponents(job).get(0);
  }

  /** One for each heterogeneous component. As with sbatch, the rest of the spec is the first's. */
  public static List<Demand> ofComponents(SlurmJobSpec job) {
    List<Demand> components = new ArrayList<>();
    String script = job.script() == null ? null : job.script().inline();
    if (script != null) {
      leniently(
          () ->
              BatchScript.parse(script).components().forEach(header -> components.add(of(header))));
    }
    if (components.isEmpty()) {
      components.add(new Demand());
    }
    Demand first = components.get(0);
    SlurmJobSpec spec = PackedArray.forSlurm(job);
    first.add(spec.request());
    first.spares = spec.restart() == null ? 0 : spec.restart().spares();
    if (spec.array() != null) {
      first.array = OptionChanges.array(spec.array());
    }
    return components;
  }

  private static Demand of(List<SbatchOption> header) {
    Demand demand = new Demand();
    header.forEach(demand::add);
    return demand;
  }

  static Demand of(Request request) {
    Demand demand = new Demand();
    demand.add(request);
    return demand;
  }

  private Demand() {}

  private void add(Request request) {
    add("nodes", request.nodes());
    add("ntasks", request.tasks());
    add("ntasks-per-node", request.tasksPerNode());
    add("cpus-per-task", request.cpusPerTask());
    add("gpus-per-node", request.gpusPerNode());
    add("gpus-per-task", request.gpusPerTask());
    add("mem", request.memoryPerNode());
    add("mem-per-cpu", request.memoryPerCpu());
    add("mem-per-gpu", request.memoryPerGpu());
    leniently(() -> SbatchOptions.parse(request.sbatchArgs()).forEach(this::add));
  }

  /** What cannot be read makes the job invalid, and so asks for nothing. */
  private static void leniently(Runnable reading) {
    try {
      reading.run();
    } catch (IllegalArgumentException expected) {
      // The job's own status says what is wrong.
    }
  }

  private void add(String name, @Nullable Object value) {
    if (value != null) {
      add(new SbatchOption(name, value.toString()));
    }
  }

  private void add(SbatchOption option) {
    String value = requireNonNullElse(option.value(), "");
    if (MEMORY.contains(option.name())) {
      MEMORY.forEach(asked::remove);
      asked.put(option.name(), Memory.parse(value).mebibytes());
    } else if (option.name().equals("array")) {
      IndexSet.parse(value.replaceFirst("%\\d+$", ""));
      array = value;
    } else if (option.name().equals("gres")) {
      Stream.of(value.split(",", -1))
          .map(GPU_GRES::matcher)
          .filter(Matcher::matches)
          .forEach(gpu -> add("gpus-per-node", requireNonNullElse(gpu.group(1), "1")));
    } else if (value.matches("(.*[-:])?\\d{1,9}")) {
      // The most of a range of nodes, or the count after a type of GPU.
      asked.put(option.name(), Long.valueOf(value.replaceFirst(".*[-:]", "")));
    }
  }

  /** How many elements may run at once, when so many have ended for good. */
  public long elements(int ended) {
    if (array == null) {
      return 1;
    }
    String[] indicesAndLimit = array.split("%", 2);
    int left = IndexSet.parse(indicesAndLimit[0]).size() - ended;
    long most = indicesAndLimit.length == 1 ? 0 : Long.parseLong(indicesAndLimit[1]);
    return most == 0 ? left : Math.min(left, most);
  }

  /** With those that are spare. */
  public long allocatedNodes() {
    return nodes() + spares;
  }

  public long nodes() {
    return Math.max(
        1, get("nodes", dividedUp(get("ntasks", 1), get("ntasks-per-node", Integer.MAX_VALUE))));
  }

  public long cpusPerNode() {
    return tasksPerNode() * get("cpus-per-task", 1);
  }

  public long gpusPerNode() {
    return Math.max(
        Math.max(get("gpus-per-node", 0), dividedUp(get("gpus", 0), nodes())),
        tasksPerNode() * get("gpus-per-task", 0));
  }

  public long mebibytesPerNode() {
    return get("mem", 0)
        + cpusPerNode() * get("mem-per-cpu", 0)
        + gpusPerNode() * get("mem-per-gpu", 0);
  }

  /** Otherwise a site may give it any number, as by its GPUs. */
  boolean statesCpus() {
    return Stream.of("cpus-per-task", "ntasks", "ntasks-per-node").anyMatch(asked::containsKey);
  }

  long tasksPerNode() {
    return get("ntasks-per-node", dividedUp(get("ntasks", 1), nodes()));
  }

  private long get(String option, long otherwise) {
    return asked.getOrDefault(option, otherwise);
  }

  private static long dividedUp(long whole, long parts) {
    return (whole + parts - 1) / Math.max(1, parts);
  }
}
