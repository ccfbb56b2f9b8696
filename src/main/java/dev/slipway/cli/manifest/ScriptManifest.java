package dev.slipway.cli.manifest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.SbatchOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** SlurmJob manifests that run a batch script. */
public final class ScriptManifest {
  private static final int LONGEST_NAME = 50;
  private static final Map<String, String> DEPENDENCY_STATES =
      Map.of("afterok", "Succeeded", "afternotok", "Failed", "afterany", "Finished");

  // A header may have these, but sbatchArgs refuses them: a life-cycle field does their work.
  private static final Set<String> HEADER_ONLY =
      Set.of("array", "dependency", "signal", "requeue", "no-requeue", "kill-on-invalid-dep");

  private ScriptManifest() {}

  /**
   * The header's options as fields. The script keeps its header, since it may submit itself again.
   */
  public static ObjectNode imported(BatchScript script, String fileName, List<String> arguments) {
    ObjectNode job = Jobs.manifest();
    job.withObjectProperty("metadata").put("name", name(script, List.of(), fileName));
    ObjectNode spec = job.withObjectProperty("spec");
    // A field would apply to one component only.
    if (script.components().size() == 1) {
      SpecFields.lift(script.components().get(0), spec);
    }
    addScript(spec, script.text(), fileName, arguments);
    return job;
  }

  /** What {@code sbatch OPTIONS SCRIPT ARGUMENTS} would submit, under a name of its own. */
  public static ObjectNode submitted(
      List<SbatchOption> options, BatchScript script, String fileName, List<String> arguments) {
    ObjectNode job = Jobs.manifest();
    job.withObjectProperty("metadata").put("generateName", name(script, options, fileName) + "-");
    ObjectNode spec = job.withObjectProperty("spec");
    List<SbatchOption> directives = new ArrayList<>();
    for (SbatchOption option : SpecFields.lift(options, spec)) {
      String value = requireNonNullElse(option.value(), "");
      if (option.name().equals("chdir")) {
        spec.put("workingDir", value.matches("(?s)[/~$].*") ? value : "~/" + value);
      } else if (option.name().equals("clusters")) {
        spec.put("cluster", value);
      } else if (option.name().equals("hold")) {
        spec.put("suspend", true);
      } else if (option.name().equals("dependency") && namesJobs(value)) {
        addDependencies(value, spec.putArray("dependsOn"));
      } else if (HEADER_ONLY.contains(option.name())) {
        directives.add(option);
      } else {
        spec.withArrayProperty("sbatchArgs").add(option.argument());
      }
    }
    addScript(spec, withDirectives(script.text(), directives), fileName, arguments);
    return job;
  }

  private static void addScript(
      ObjectNode spec, String text, String fileName, List<String> arguments) {
    ObjectNode script = spec.putObject("script");
    // sbatch names a script from standard input after itself.
    script.put("fileName", fileName.equals("-") ? "sbatch" : fileName);
    arguments.forEach(argument -> script.withArrayProperty("args").add(argument));
    script.put("inline", text);
  }

  private static String name(BatchScript script, List<SbatchOption> options, String fileName) {
    String given =
        Stream.concat(script.components().get(0).stream(), options.stream())
            .filter(option -> option.name().equals("job-name"))
            .map(option -> requireNonNullElse(option.value(), ""))
            .reduce(fileName.replaceFirst("\\.[^.]*$", ""), (earlier, later) -> later);
    return objectName(given);
  }

  /** The nearest that Kubernetes takes as a name, with room for a suffix. */
  static String objectName(String given) {
    String name = given.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    name = name.substring(0, Math.min(name.length(), LONGEST_NAME)).replaceAll("^-|-$", "");
    return name.isEmpty() ? "job" : name;
  }

  /** Whether a dependency has a word after a colon that cannot be one of Slurm's job ids. */
  private static boolean namesJobs(String dependency) {
    return dependency.matches("[^?]*:[\\d-]*[a-z].*");
  }

  static void addDependencies(String text, ArrayNode dependsOn) {
    for (String clause : text.split(",", -1)) {
      List<String> words = List.of(clause.split(":", -1));
      String state = DEPENDENCY_STATES.get(words.get(0));
      if (state == null || words.stream().anyMatch(word -> word.matches("[\\d_+]*"))) {
        throw new IllegalArgumentException(
            "dependency \"%s\": with SlurmJobs' names, use only afterok, afternotok and afterany, and no job ids"
                .formatted(text));
      }
      words.stream()
          .skip(1)
          .forEach(name -> dependsOn.addObject().put("name", name).put("state", state));
    }
  }

  /** Adds lines at the end of the first component's header, where they outrank the others. */
  private static String withDirectives(String text, List<SbatchOption> directives) {
    List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
    int end = 1;
    for (int i = 1; i < lines.size() && lines.get(i).matches("(?s)\\s*(#.*)?"); i++) {
      if (lines.get(i).matches("(?is)#SBATCH\\s*(hetjob|packjob)\\b.*")) {
        break;
      }
      end = lines.get(i).startsWith("#SBATCH") ? i + 1 : end;
    }
    lines.addAll(end, directives.stream().map(SbatchOption::directive).toList());
    return String.join("\n", lines);
  }
}
