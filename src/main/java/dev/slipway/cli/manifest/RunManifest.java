package dev.slipway.cli.manifest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Documents;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.slurm.SbatchOption;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes what {@code run} is told into a manifest, over what that already has. */
public record RunManifest(ObjectNode job) {
  private static final String VARIABLE = "[A-Za-z_][A-Za-z0-9_.]*";
  private static final Pattern DOLLAR = Pattern.compile("\\$\\(([\\w.-]+)\\)|\\$(?=[$(])");
  private static final Pattern SPREADS = Pattern.compile("(--(nodes|ntasks|nodelist)|-[Nnw]).*");

  /** Without a name of its own the job gets a suffix, so that the same command can be run again. */
  public void name(@Nullable String name, List<SbatchOption> options, String folder) {
    job.setAll(Jobs.manifest());
    job.remove("status");
    ObjectNode metadata = job.withObjectProperty("metadata");
    String stem = metadata.path("name").asText(metadata.path("generateName").asText(folder));
    for (SbatchOption option : options) {
      stem = option.name().equals("job-name") ? requireNonNullElse(option.value(), stem) : stem;
    }
    metadata.retain("labels", "annotations");
    if (name != null) {
      metadata.put("name", name);
    } else {
      metadata.put("generateName", ScriptManifest.objectName(stem) + "-");
    }
  }

  public RunManifest options(List<SbatchOption> options) {
    ObjectNode spec = spec();
    for (SbatchOption option : SpecFields.lift(options, spec)) {
      String value = requireNonNullElse(option.value(), "");
      switch (option.name()) {
        case "chdir" -> spec.put("workingDir", value);
        case "clusters" -> spec.put("cluster", value);
        case "hold" -> spec.put("suspend", true);
        case "dependency" -> ScriptManifest.addDependencies(value, spec.putArray("dependsOn"));
        case "wrap", "wait", "output", "error" ->
            throw new IllegalArgumentException(
                "--" + option.name() + " is for submit: run takes a command and prints its output");
        default -> spec.withArrayProperty("sbatchArgs").add(option.argument());
      }
    }
    return this;
  }

  public RunManifest text(String field, @Nullable String value) {
    if (value != null) {
      spec().put(field, value);
    }
    return this;
  }

  /**
   * Takes NAME=VALUE, or NAME for the value that it has here. Only a typed value that does not look
   * secret goes in the manifest.
   */
  public void env(String text, Map<String, String> here, StoredValues stored) {
    String[] nameAndValue = text.split("=", 2);
    String name = nameAndValue[0];
    if (!name.matches("[-._A-Za-z][-.\\w]*")) {
      throw new IllegalArgumentException("--env: \"" + name + "\" is not a variable's name");
    }
    String value = nameAndValue.length == 2 ? nameAndValue[1] : here.get(name);
    if (value == null) {
      throw new IllegalArgumentException(
          "--env " + name + ": it is not set here; write " + name + "=VALUE");
    }
    ArrayNode env = spec().withArrayProperty("env");
    env.removeIf(variable -> variable.path("name").asText().equals(name));
    boolean open = nameAndValue.length == 2 && Tokens.warnings(text).isEmpty();
    env.add(
        open ? Documents.object().put("name", name).put("value", value) : stored.add(name, value));
  }

  public void build(@Nullable String script, List<String> inputs) {
    if (script != null) {
      spec().withObjectProperty("build").put("script", script);
    }
    if (inputs.isEmpty()) {
      return;
    }
    if (!spec().has("build")) {
      throw new IllegalArgumentException("--build-input needs a build: add --build TEXT");
    }
    inputs.forEach(spec().withObjectProperty("build").putArray("inputs")::add);
  }

  public void continueFrom(@Nullable String earlier) {
    if (earlier != null) {
      spec().putObject("continueFrom").put("name", earlier);
    }
  }

  public void envFrom(String text) {
    Matcher source = Pattern.compile("(?i)(?:(secrets?)|configmaps?|cm)/(.+)").matcher(text);
    if (!source.matches()) {
      throw new IllegalArgumentException(
          "--env-from " + text + ": write secret/NAME or configmap/NAME");
    }
    spec()
        .withArrayProperty("envFrom")
        .addObject()
        .putObject(source.group(1) != null ? "secretRef" : "configMapRef")
        .put("name", source.group(2));
  }

  public void label(String text) {
    String[] keyAndValue = text.split("=", 2);
    if (keyAndValue.length < 2) {
      throw new IllegalArgumentException("--label " + text + ": write KEY=VALUE");
    }
    job.withObjectProperty("metadata")
        .withObjectProperty("labels")
        .put(keyAndValue[0], keyAndValue[1]);
  }

  /** Takes FIELD=YAML, where FIELD is a path with dots. A value of null removes the field. */
  public void set(String text) {
    if (!text.matches("(?s)[\\w-]+(\\.[\\w-]+)*=.*")) {
      throw new IllegalArgumentException(
          "--set "
              + text
              + ": write FIELD=YAML, such as restart.when=[Error]; a list is set whole");
    }
    String[] fieldAndValue = text.split("=", 2);
    List<String> path = List.of(fieldAndValue[0].split("\\.", -1));
    ObjectNode owner = spec();
    for (String name : path.subList(0, path.size() - 1)) {
      if (owner.hasNonNull(name) && !owner.path(name).isObject()) {
        throw new IllegalArgumentException("--set " + text + ": " + name + " has no fields");
      }
      owner = owner.withObjectProperty(name);
    }
    List<JsonNode> value = Documents.readYaml(fieldAndValue[1], "--set " + fieldAndValue[0]);
    if (value.isEmpty()) {
      owner.remove(path.get(path.size() - 1));
    } else {
      owner.set(path.get(path.size() - 1), value.get(0));
    }
  }

  public void sweep(String text) {
    if (!text.matches("(?s)" + VARIABLE + "=.+")) {
      throw new IllegalArgumentException(
          "--sweep " + text + ": write NAME=A,B, with only letters, digits, _ and . in the name");
    }
    String[] nameAndValues = text.split("=", 2);
    ObjectNode array = spec().withObjectProperty("array");
    array.remove("combinations");
    SweepValues.split(nameAndValues[1])
        .forEach(array.withObjectProperty("matrix").putArray(nameAndValues[0])::add);
  }

  /** Takes a YAML or JSON list, with each element's variables. */
  public void combinations(String text, String file) {
    ObjectNode array = spec().withObjectProperty("array");
    array.remove("matrix");
    SweepValues.combinations(text, file).forEach(array.putArray("combinations")::add);
  }

  public void pack(int elementsPerNode) {
    if (!(spec().get("array") instanceof ObjectNode array)) {
      throw new IllegalArgumentException("--pack is for an array: add --sweep or --array");
    }
    array.withObjectProperty("packing").put("elementsPerNode", elementsPerNode);
  }

  /** Sets the command, if there is one, so that only the job's own variables expand in it. */
  public void command(List<String> words) {
    if (words.isEmpty()) {
      return;
    }
    Set<String> names = new HashSet<>();
    spec().path("env").forEach(variable -> names.add(variable.path("name").asText()));
    StoredValues.names(spec()).forEach(name -> StoredValues.refuseIn(words, name));
    spec().at("/array/combinations/0").fieldNames().forEachRemaining(names::add);
    spec().at("/array/matrix").properties().forEach(axis -> names.add(axis.getKey()));
    if (spec().has("array")) {
      names.add("SLURM_ARRAY_TASK_ID");
    }
    spec().remove(List.of("args", "roles", "completesWith", "script"));
    ArrayNode command = spec().putArray("command");
    for (String word : words) {
      command.add(
          DOLLAR
              .matcher(word)
              .replaceAll(found -> names.contains(found.group(1)) ? "$0" : "\\$$0"));
    }
  }

  /** An image may bring its own command. */
  public boolean hasWorkload() {
    return Stream.of("command", "roles", "script", "image").anyMatch(spec()::has);
  }

  /** Whether nothing in the manifest asks for a second task, whose lines would need labels. */
  public boolean hasOneTask(ObjectNode allocationSpec) {
    // What the job leaves out is as its allocation has it, unless it counts its tasks itself.
    ObjectNode spec = spec().has("tasks") ? spec() : allocationSpec.deepCopy().setAll(spec());
    return Stream.of("array", "roles", "script").noneMatch(spec::has)
        && !spec.path("coordinator").has("command")
        && Stream.of("nodes", "tasks", "tasksPerNode").allMatch(n -> spec.path(n).asInt(1) == 1)
        && Stream.of("sbatchArgs", "srunArgs")
            .flatMap(field -> spec.path(field).valueStream())
            .noneMatch(word -> SPREADS.matcher(word.asText()).matches());
  }

  private ObjectNode spec() {
    return job.withObjectProperty("spec");
  }
}
