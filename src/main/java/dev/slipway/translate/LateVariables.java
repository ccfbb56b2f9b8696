package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Dependency;
import dev.slipway.api.JobArray;
import dev.slipway.api.Matrix;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.Variable;
import dev.slipway.run.JobDirectory;
import dev.slipway.shell.Shell;
import dev.slipway.slurm.IndexSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The variables whose values are known only when an attempt starts: an element's part of the
 * matrix, the directories of other jobs, and values that expand. batch/variables.sh fetches them.
 */
public final class LateVariables {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** No shell can read a name with a dot, but $(model.depth) in a command is replaced. */
  private static final Pattern SWEEP_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_.]*");

  /** Slurm, bash or Slipway would overwrite these, or be misled by them. */
  private static final Pattern RESERVED =
      Pattern.compile("(SLURM|SLIPWAY|slipway|BASH)_.*|E?UID|PPID|PWD|RANDOM|SECONDS|GROUPS");

  private static final Pattern SET_BY_THE_INIT =
      Pattern.compile(
          "((LOCAL|GROUP|NODE|CROSS|ROLE|ROLE_LOCAL)_)?(RANK|WORLD_SIZE)|(LOCAL|CROSS)_SIZE|ROLE_NAME");

  private LateVariables() {}

  /** Whether the init gives every task this variable, whatever the job says. */
  public static boolean isSetByTheInit(String name) {
    return SET_BY_THE_INIT.matcher(name).matches();
  }

  /** Throws {@link InvalidJob} for the first fault. */
  static void check(SlurmJobSpec spec) {
    Map<String, String> setBy = new HashMap<>();
    spec.env().forEach(variable -> setBy.put(variable.name(), "spec.env"));
    for (Matrix.Axis axis : axes(spec)) {
      claim(sweepField(spec), axis.name(), SWEEP_NAME, spec, setBy);
    }
    if (spec.array() != null && spec.array().isSweep()) {
      checkSweep(spec.array(), sweepField(spec));
    }
    for (Dependency dependency : spec.dependsOn()) {
      if (dependency.directoryVariable() != null) {
        claim(
            "the directoryVariable of " + dependency.name(),
            dependency.directoryVariable(),
            NAME,
            spec,
            setBy);
      }
    }
  }

  private static void claim(
      String field, String name, Pattern form, SlurmJobSpec spec, Map<String, String> setBy) {
    if (!form.matcher(name).matches()) {
      throw new InvalidJob(
          field
              + ": \""
              + name
              + "\" is not a variable's name; use letters, digits and _, with no digit first");
    }
    if (RESERVED.matcher(name).matches() || (spec.script() == null && isSetByTheInit(name))) {
      throw new InvalidJob(
          field + ": " + name + " is set for every task already; choose another name");
    }
    String other = setBy.put(name, field);
    if (other != null) {
      throw new InvalidJob(field + ": " + name + " is also set by " + other + "; keep one of them");
    }
  }

  private static String sweepField(SlurmJobSpec spec) {
    return spec.array() != null && spec.array().matrix().isEmpty()
        ? "spec.array.combinations"
        : "spec.array.matrix";
  }

  private static void checkSweep(JobArray array, String sweep) {
    List<Map<String, String>> listed = array.combinations();
    for (int i = 1; i < listed.size(); i++) {
      if (!listed.get(i).keySet().equals(listed.get(0).keySet())) {
        throw new InvalidJob(
            "%s: number %d has the names %s, and the first has %s; give each the same"
                .formatted(
                    sweep,
                    i,
                    new TreeSet<>(listed.get(i).keySet()),
                    new TreeSet<>(listed.get(0).keySet())));
      }
    }
    Matrix matrix = array.sweep();
    long bytes = 0;
    for (Matrix.Axis axis : matrix.axes()) {
      String field = sweep + "." + axis.name();
      if (axis.values().isEmpty()) {
        throw new InvalidJob(field + ": the list is empty, so there is no combination to run");
      }
      Limits.checkArguments(
          field, axis.values().stream().map(value -> axis.name() + "=" + value).toList());
      bytes += axis.values().stream().mapToLong(value -> value.getBytes(UTF_8).length + 1).sum();
    }
    Limits.check(sweep, bytes, Limits.MATRIX_BYTES, "bytes");
    if (array.indices() == null) {
      Limits.check(sweep, matrix.size(), Limits.elementsOf(array), "combinations");
      return;
    }
    IndexSet indices =
        Validation.indices("spec.array.indices", array.indices(), Limits.elementsOf(array));
    int last = indices.highest();
    if (last >= matrix.size()) {
      throw new InvalidJob(
          "spec.array.indices: there is no element "
              + last
              + ", since the matrix counts from 0 to "
              + (matrix.size() - 1));
    }
  }

  /**
   * The shell function that the batch script calls. Values that expand come last, so that they can
   * name the others.
   *
   * @param directories where each job that this one depends on keeps its records
   */
  static String function(SlurmJobSpec spec, Function<String, JobDirectory> directories) {
    List<List<String>> calls = new ArrayList<>();
    for (Matrix.Axis axis : axes(spec)) {
      calls.add(
          Stream.concat(
                  Stream.of("from_matrix", axis.name(), String.valueOf(axis.stride())),
                  axis.values().stream())
              .toList());
    }
    for (Dependency dependency : spec.dependsOn()) {
      if (dependency.directoryVariable() != null) {
        JobDirectory other = directories.apply(dependency.name());
        calls.add(
            List.of(
                "from_dependency",
                dependency.directoryVariable(),
                dependency.name(),
                other.stateDir(),
                other.key()));
      }
    }
    if (spec.continueFrom() != null) {
      calls.add(List.of("from_source_link"));
    } else if (spec.runsPerElement() && spec.source() != null) {
      calls.add(List.of("from_element_folder"));
    }
    if (spec.source() != null && spec.source().git() != null) {
      calls.add(List.of("from_checkout"));
    }
    addExpansions(calls, "from_expansion", spec.env());
    addExpansions(calls, "for_build", spec.build() == null ? List.of() : spec.build().env());
    StringBuilder function = new StringBuilder("find_variables() {\n");
    calls.forEach(call -> function.append("  ").append(Shell.words(call)).append(" || return 1\n"));
    return function + "  return 0\n}\n";
  }

  private static void addExpansions(List<List<String>> calls, String function, List<Variable> env) {
    Map<String, Variable> lastOfEachName = new LinkedHashMap<>();
    env.forEach(variable -> lastOfEachName.put(variable.name(), variable));
    for (Variable variable : lastOfEachName.values()) {
      if (Boolean.TRUE.equals(variable.expand())) {
        calls.add(List.of(function, variable.name(), requireNonNullElse(variable.value(), "")));
      }
    }
  }

  private static List<Matrix.Axis> axes(SlurmJobSpec spec) {
    return spec.array() == null ? List.of() : spec.array().sweep().axes();
  }
}
