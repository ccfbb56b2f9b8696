package dev.slipway.cli.manifest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.slurm.Memory;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.TimeLimit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes sbatch's options as fields of a spec, where the field means exactly the same. */
final class SpecFields {
  private static final String COUNT = "[1-9]\\d{0,3}";
  private static final Map<String, String> COUNTS =
      Map.of(
          "nodes", "nodes",
          "ntasks", "tasks",
          "ntasks-per-node", "tasksPerNode",
          "cpus-per-task", "cpusPerTask");
  private static final Map<String, String> GPUS =
      Map.of("gpus-per-node", "gpusPerNode", "gpus-per-task", "gpusPerTask");
  private static final Map<String, String> MEMORY =
      Map.of("mem", "memoryPerNode", "mem-per-cpu", "memoryPerCpu", "mem-per-gpu", "memoryPerGpu");
  private static final Set<String> TEXTS =
      Set.of("partition", "account", "qos", "constraint", "reservation", "exclude");
  private static final Pattern GPU_COUNT = Pattern.compile("(?:([\\w.-]+):)?(" + COUNT + ")");
  private static final Pattern INDICES =
      Pattern.compile("((?:\\d+(?:-\\d+(?::\\d+)?)?,)*+\\d+(?:-\\d+(?::\\d+)?)?)(?:%(\\d{1,6}))?");

  private SpecFields() {}

  /** Sets the fields, and returns the options for which there is none. */
  static List<SbatchOption> lift(List<SbatchOption> options, ObjectNode spec) {
    Map<String, SbatchOption> last = new LinkedHashMap<>();
    options.forEach(option -> last.put(option.name(), option));
    Set<String> lifted = new HashSet<>();
    for (SbatchOption option : last.values()) {
      if (lift(option, last, spec)) {
        lifted.add(option.name());
      }
    }
    return options.stream().filter(option -> !lifted.contains(option.name())).toList();
  }

  private static boolean lift(SbatchOption option, Map<String, SbatchOption> all, ObjectNode spec) {
    String name = option.name();
    String value = requireNonNullElse(option.value(), "");
    Matcher gpus = GPU_COUNT.matcher(value);
    Matcher indices = INDICES.matcher(value);
    if (COUNTS.containsKey(name) && value.matches(COUNT) && !leavesNodesEmpty(name, all)) {
      spec.put(COUNTS.get(name), Integer.parseInt(value));
    } else if (GPUS.containsKey(name) && gpus.matches() && isOnlyOneOf(GPUS, all)) {
      spec.put(GPUS.get(name), Integer.parseInt(gpus.group(2)));
      if (gpus.group(1) != null) {
        spec.put("gpuType", gpus.group(1));
      }
    } else if (MEMORY.containsKey(name) && isOnlyOneOf(MEMORY, all)) {
      Memory.parse(value);
      spec.put(MEMORY.get(name), value);
    } else if (name.equals("time")) {
      spec.put("timeLimit", TimeLimit.parse(value).seconds() < 0 ? "UNLIMITED" : value);
    } else if (TEXTS.contains(name) && !value.isEmpty() && !value.contains("/")) {
      // With a slash, --exclude names a file.
      spec.put(name, value);
    } else if (option.argument().equals("--exclusive") && !all.containsKey("oversubscribe")) {
      spec.put("exclusive", true);
    } else if (name.equals("array") && indices.matches() && !value.matches(".*%0+")) {
      ObjectNode array = spec.putObject("array").put("indices", indices.group(1));
      if (indices.group(2) != null) {
        array.put("maxRunning", Integer.parseInt(indices.group(2)));
      }
    } else {
      return false;
    }
    return true;
  }

  private static boolean isOnlyOneOf(Map<String, String> kind, Map<String, SbatchOption> all) {
    return kind.keySet().stream().filter(all::containsKey).count() == 1;
  }

  /** sbatch shrinks such a job with a warning, whereas the schema refuses it. */
  private static boolean leavesNodesEmpty(String name, Map<String, SbatchOption> all) {
    return (name.equals("nodes") || name.equals("ntasks"))
        && count(all.get("ntasks"), Integer.MAX_VALUE) < count(all.get("nodes"), 0);
  }

  private static int count(@Nullable SbatchOption option, int otherwise) {
    String value = option == null ? null : option.value();
    return value != null && value.matches(COUNT) ? Integer.parseInt(value) : otherwise;
  }
}
