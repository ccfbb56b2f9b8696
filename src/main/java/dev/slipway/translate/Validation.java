package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.launch.ProgressPattern;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.SbatchOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What is wrong with a job on any site, and too subtle for the schema. */
public final class Validation {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Options that would break tracking, and why. */
  private static final Map<String, String> UNTRACKABLE =
      Map.of(
          "wrap", "use command",
          "wait", "use kubectl slurm wait",
          "test-only", "use kubectl slurm check",
          "help", "it submits nothing",
          "usage", "it submits nothing",
          "version", "it submits nothing");

  /** Options whose work a field does. A script's header may still have them. */
  private static final Map<String, String> HAS_A_FIELD =
      Map.of(
          "clusters", "use cluster",
          "array", "use array",
          "dependency", "use dependsOn",
          "kill-on-invalid-dep", "use dependsOn",
          "signal", "use checkpoint",
          "requeue", "use restart",
          "no-requeue", "use restart",
          "hold", "use suspend");

  private Validation() {}

  /** Throws {@link InvalidJob} for the first fault. */
  public static void check(SlurmJobSpec spec) {
    List<SbatchOption> options = RequestOptions.of(spec.request(), "spec.");
    refuse("spec.sbatchArgs", options, UNTRACKABLE);
    refuse("spec.sbatchArgs", options, HAS_A_FIELD);
    if (spec.script() == null) {
      refuse("spec.sbatchArgs", options, Map.of("chdir", "use workingDir"));
    }
    PackedArray packed = PackedArray.of(spec);
    if (packed != null) {
      packed.check();
    }
    KeptAllocation.check(spec);
    LateVariables.check(spec);
    Volumes.check(spec);
    InitContainers.of(spec).forEach(Validation::check);
    if (spec.script() != null
        && spec.env().stream().anyMatch(variable -> Boolean.TRUE.equals(variable.substitute()))) {
      throw new InvalidJob(
          "spec.env: substitute does not apply to a script; set the variable in the script");
    }
    String pattern = spec.watchdog() == null ? null : spec.watchdog().pattern();
    if (pattern != null) {
      Limits.checkArguments("spec.watchdog.pattern", List.of(pattern));
      InvalidJob.in("spec.watchdog.pattern", () -> new ProgressPattern(pattern));
    }
    if (spec.nodeCheck() != null) {
      Limits.checkArguments("spec.nodeCheck.command", spec.nodeCheck().command());
    }
    for (String glob : spec.build() == null ? List.<String>of() : spec.build().inputs()) {
      if (glob.startsWith("/") || List.of(glob.split("/", -1)).contains("..")) {
        throw new InvalidJob("spec.build.inputs: \"" + glob + "\" leaves the source");
      }
    }
    if (spec.source() != null) {
      SourceFolder.check(spec.source());
    }
    if (spec.array() != null) {
      indices(
          "spec.array.indices", spec.array().selectedIndices(), Limits.elementsOf(spec.array()));
    }
    Limits.checkArguments("spec.sbatchArgs", spec.request().sbatchArgs());
    Limits.checkArguments("spec.srunArgs", spec.request().srunArgs());
    Limits.checkArguments("spec.command", arguments(spec).toList());
    if (spec.script() != null) {
      Limits.checkArguments("spec.script.args", spec.script().args());
    }
    Limits.checkArguments("spec.workingDir", Stream.ofNullable(spec.workingDir()).toList());
    Limits.checkArguments("spec.image", Stream.ofNullable(spec.image()).toList());
    Limits.checkArguments(
        "spec.mounts",
        spec.mounts().stream()
            .map(mount -> mount.path() + ":" + requireNonNullElse(mount.mountPath(), mount.path()))
            .toList());
  }

  static void checkHeader(BatchScript script) {
    script.components().forEach(options -> refuse("spec.script", options, UNTRACKABLE));
  }

  static IndexSet indices(String field, String text, int most) {
    IndexSet indices = InvalidJob.in(field, () -> IndexSet.parse(text));
    Limits.check(field + ": an array of " + indices.size(), indices.size(), most, "elements");
    return indices;
  }

  /** Throws for the first of these fields, named with spaces between, that the spec has. */
  static void refuseFields(SlurmJobSpec spec, String why, String fields) {
    JsonNode given = JSON.valueToTree(spec);
    for (String field : fields.split(" ", -1)) {
      if (given.has(field)) {
        throw new InvalidJob("spec." + field + " " + why);
      }
    }
  }

  /** Every word in which $(NAME) expands. */
  static Stream<String> arguments(SlurmJobSpec spec) {
    Stream<List<String>> roles =
        spec.roles().stream().flatMap(role -> Stream.of(role.command(), role.args()));
    List<String> service = spec.coordinator() == null ? List.of() : spec.coordinator().command();
    List<String> diagnose = spec.watchdog() == null ? List.of() : spec.watchdog().diagnose();
    return Stream.concat(Stream.of(spec.command(), spec.args(), service, diagnose), roles)
        .flatMap(List::stream);
  }

  private static void refuse(
      String field, List<SbatchOption> options, Map<String, String> refused) {
    for (SbatchOption option : options) {
      if (refused.containsKey(option.name())) {
        throw new InvalidJob(
            field + ": --" + option.name() + " is not allowed; " + refused.get(option.name()));
      }
    }
  }
}
