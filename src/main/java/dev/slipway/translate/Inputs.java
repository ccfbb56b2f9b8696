package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.slipway.api.FileSource;
import dev.slipway.api.KeyReference;
import dev.slipway.api.Reference;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.Variable;
import dev.slipway.api.VariableSource;
import dev.slipway.run.JobDirectory;
import dev.slipway.translate.container.ContainerRuntime;
import dev.slipway.translate.container.PullSecrets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's variables, files and registry credentials, as the files of its secrets directory. */
final class Inputs {

  /** Shorter lines of a longer secret, such as a lone brace, would mask too much. */
  private static final int SHORTEST_MASKED_LINE = 6;

  private final Sources sources;

  /** Each value's bytes, one to a character, since they need not be text. */
  private final Map<String, String> variables = new LinkedHashMap<>();

  private final Set<String> secretNames = new HashSet<>();
  private final StringBuilder env = new StringBuilder();
  private final Map<String, byte[]> files = new TreeMap<>();
  private final Set<String> masks = new HashSet<>();

  private Inputs(Sources sources) {
    this.sources = sources;
  }

  /** Throws {@link MissingInput} or {@link InvalidJob}. */
  static Map<String, byte[]> gather(
      SlurmJobSpec spec, @Nullable String commit, JobDirectory directory, Sources sources) {
    Inputs inputs = new Inputs(sources);
    if (commit != null) {
      inputs.set("SLIPWAY_COMMIT", commit.getBytes(UTF_8), false);
    }
    inputs.addContainer(spec, directory.secrets());
    List<SlurmJobSpec> first = InitContainers.of(spec);
    for (int i = 0; i < first.size(); i++) {
      inputs.addInitContainer(first.get(i), InitContainers.name(i), directory);
    }
    Limits.check(
        "spec.files",
        inputs.files.values().stream().mapToLong(file -> file.length).sum(),
        Limits.FILES_BYTES,
        "bytes");
    if (spec.source() != null) {
      inputs.set(SourceFolder.VARIABLE, directory.source().getBytes(UTF_8), false);
    }
    if (spec.build() != null) {
      inputs.addForBuild(spec.build().env());
    }
    List<String> stored = StoredValueFile.references(spec);
    if (!stored.isEmpty()) {
      String names =
          stored.stream()
              .map(one -> StoredValueFile.name(directory.namespace(), one) + "\n")
              .collect(joining());
      inputs.files.put(StoredValueFile.TAKEN, names.getBytes(UTF_8));
    }
    return inputs.asFiles();
  }

  /** The value of a key, or null if it is missing and optional. */
  static byte @Nullable [] read(Sources sources, boolean secret, KeyReference reference) {
    boolean optional = Boolean.TRUE.equals(reference.optional());
    byte[] value = read(sources, secret, reference.name(), optional).get(reference.key());
    if (value == null && !optional) {
      throw new MissingInput(
          "key \"" + reference.key() + "\" of " + describe(secret, reference.name()));
    }
    return value;
  }

  private static Map<String, byte[]> read(
      Sources sources, boolean secret, String name, boolean optional) {
    Map<String, byte[]> data = secret ? sources.secret(name) : sources.configMap(name);
    if (data == null && !optional) {
      throw new MissingInput(describe(secret, name));
    }
    return data == null ? Map.of() : new TreeMap<>(data);
  }

  private static String describe(boolean secret, String name) {
    return (secret ? "Secret" : "ConfigMap") + " \"" + name + "\"";
  }

  private void addContainer(SlurmJobSpec spec, String folder) {
    spec.envFrom().forEach(this::add);
    spec.env().forEach(this::add);
    Validation.arguments(spec).forEach(this::refuseSecretsIn);
    spec.files().forEach(source -> add(source, Volumes.folder(source, spec.files())));
    if (spec.files().stream().anyMatch(source -> source.path() != null)) {
      set("SLIPWAY_FILES", (folder + "/files").getBytes(UTF_8), false);
    }
    if (spec.image() != null) {
      addCredentials(spec.image(), spec.imagePullSecrets());
    }
  }

  private void addInitContainer(SlurmJobSpec spec, String name, JobDirectory directory) {
    Inputs own = new Inputs(sources);
    own.addContainer(spec, directory.secrets() + "/" + name);
    masks.addAll(own.masks);
    own.masks.clear();
    own.asFiles().forEach((path, content) -> files.put(name + "/" + path, content));
  }

  private void add(VariableSource source) {
    boolean secret = source.secretRef() != null;
    Reference reference = requireNonNull(secret ? source.secretRef() : source.configMapRef());
    read(sources, secret, reference.name(), Boolean.TRUE.equals(reference.optional()))
        .forEach((key, value) -> set(requireNonNullElse(source.prefix(), "") + key, value, secret));
  }

  private void add(Variable variable) {
    Variable.Source from = variable.valueFrom();
    if (Boolean.TRUE.equals(variable.substitute())) {
      substitute(variable.name(), requireNonNullElse(variable.value(), ""));
      return;
    }
    if (from == null) {
      set(variable.name(), requireNonNullElse(variable.value(), "").getBytes(UTF_8), false);
      return;
    }
    if (from.storedRef() != null) {
      set(variable.name(), sources.stored(from.storedRef()), true);
      return;
    }
    boolean secret = from.secretKeyRef() != null;
    byte[] value =
        read(
            sources, secret, requireNonNull(secret ? from.secretKeyRef() : from.configMapKeyRef()));
    if (value != null) {
      set(variable.name(), value, secret);
    }
  }

  /** The init fills the value in from the entries before it, so those can no longer be replaced. */
  private void substitute(String name, String value) {
    boolean secret = secretIn(value).isPresent();
    writeVariables();
    set(name + "$", value.getBytes(UTF_8), false);
    markSecret(name, secret);
    writeVariables();
  }

  private void markSecret(String name, boolean secret) {
    if (secret) {
      secretNames.add(name);
    } else {
      secretNames.remove(name);
    }
  }

  private void writeVariables() {
    variables.forEach((name, bytes) -> env.append(name).append('=').append(bytes).append('\0'));
    variables.clear();
    Limits.check("the environment", env.length(), Limits.ENVIRONMENT_BYTES, "bytes");
  }

  private void set(String name, byte[] value, boolean secret) {
    String bytes = new String(value, ISO_8859_1);
    if (bytes.indexOf('\0') >= 0) {
      throw new InvalidJob("the variable " + name + " holds a NUL byte; pass binary data in files");
    }
    Limits.check(
        "the variable " + name, name.length() + 1L + value.length, Limits.WORD_BYTES, "bytes");
    variables.put(name, bytes);
    markSecret(name, secret);
    if (secret) {
      mask(value);
    }
  }

  private void add(FileSource source, String folder) {
    if (source.secret() == null && source.configMap() == null) {
      source.text().forEach((path, text) -> addFile(folder, path, text.getBytes(UTF_8), false));
      return;
    }
    boolean secret = source.secret() != null;
    String name = requireNonNull(secret ? source.secret() : source.configMap());
    if (source.items().isEmpty()) {
      read(sources, secret, name, Boolean.TRUE.equals(source.optional()))
          .forEach((key, value) -> addFile(folder, key, value, secret));
    }
    for (FileSource.Item item : source.items()) {
      byte[] value = read(sources, secret, new KeyReference(name, item.key(), source.optional()));
      if (value != null) {
        addFile(folder, item.path(), value, secret);
      }
    }
  }

  private void addFile(String folder, String name, byte[] content, boolean secret) {
    String path = InvalidJob.in("spec.files", () -> Path.of(folder, name).normalize().toString());
    if (files.keySet().stream()
        .anyMatch(other -> (other + "/").startsWith(path + "/") || path.startsWith(other + "/"))) {
      throw new InvalidJob("spec.files: two sources both give " + path.replaceFirst("^files/", ""));
    }
    files.put(path, content);
    if (secret) {
      mask(content);
    }
  }

  private void addForBuild(List<Variable> variables) {
    Inputs build = new Inputs(sources);
    variables.forEach(build::add);
    build.writeVariables();
    files.put("build.env", build.env.toString().getBytes(ISO_8859_1));
    masks.addAll(build.masks);
  }

  private void addCredentials(String image, List<Reference> secrets) {
    List<byte[]> configs =
        secrets.stream()
            .flatMap(
                secret ->
                    Stream.ofNullable(
                        read(
                            sources,
                            true,
                            new KeyReference(
                                secret.name(), ".dockerconfigjson", secret.optional()))))
            .toList();
    InvalidJob.in("spec.imagePullSecrets", () -> PullSecrets.authFile(image, configs))
        .ifPresent(file -> files.put(ContainerRuntime.AUTH_FILE, file));
  }

  private Optional<String> secretIn(String text) {
    return References.in(text).filter(secretNames::contains).findFirst();
  }

  private void refuseSecretsIn(String argument) {
    secretIn(argument)
        .ifPresent(
            name -> {
              throw new InvalidJob(References.exposes(name));
            });
  }

  /** Line by line, because a log's tail may hold only part of a secret. */
  private void mask(byte[] secret) {
    List<String> lines =
        new String(secret, ISO_8859_1)
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
    lines.stream()
        .filter(
            line ->
                line.indexOf('\0') < 0
                    && (lines.size() == 1 || line.length() >= SHORTEST_MASKED_LINE))
        .forEach(masks::add);
  }

  private Map<String, byte[]> asFiles() {
    writeVariables();
    if (!env.isEmpty()) {
      files.put("env", env.toString().getBytes(ISO_8859_1));
    }
    if (!masks.isEmpty()) {
      files.put(
          "masks",
          masks.stream()
              .sorted(Comparator.comparing(String::length).reversed())
              .collect(joining("\0", "", "\0"))
              .getBytes(ISO_8859_1));
    }
    return files;
  }
}
