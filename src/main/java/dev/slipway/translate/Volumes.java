package dev.slipway.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.slipway.api.FileSource;
import dev.slipway.api.Mount;
import dev.slipway.api.Pod;
import dev.slipway.api.Scratch;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.shell.Shell;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a container shows of {@code files} and {@code scratch}. container/volumes.sh mounts it. */
final class Volumes {
  private static final String INDEX = "$(SLURM_ARRAY_TASK_ID)";

  private Volumes() {}

  /** Where, among the job's secrets, a source's files go. Those of one mountPath go together. */
  static String folder(FileSource source, List<FileSource> all) {
    return source.path() != null
        ? "files/" + source.path()
        : "volumes/" + all.stream().map(FileSource::mountPath).toList().indexOf(source.mountPath());
  }

  /** Throws {@link InvalidJob} for the first fault. */
  static void check(SlurmJobSpec spec) {
    for (FileSource source : spec.files()) {
      if (source.mountPath() != null && spec.image() == null) {
        throw new InvalidJob(
            "spec.files: mountPath needs an image; on the host, use path and $SLIPWAY_FILES");
      }
      staysInside("files", source.subPath());
      source.items().forEach(item -> staysInside("files", item.path()));
      source.text().keySet().forEach(path -> staysInside("files", path));
    }
    spec.mounts().forEach(mount -> staysInside("mounts", mount.subPath()));
    spec.scratch().forEach(scratch -> staysInside("scratch", scratch.subPath()));
    Set<String> taken = new HashSet<>();
    spec.mounts().forEach(mount -> taken.add(requireNonNullElse(mount.mountPath(), mount.path())));
    Stream.concat(
            mounted(spec).stream().map(sources -> sources.get(0).mountPath()),
            spec.scratch().stream().map(Scratch::mountPath))
        .forEach(
            path -> {
              if (!taken.add(path)) {
                throw new InvalidJob(
                    "mounts, files and scratch: two of them have the mountPath " + path);
              }
            });
  }

  private static void staysInside(String field, @Nullable String path) {
    if (path != null && (path.startsWith("/") || ("/" + path + "/").contains("/../"))) {
      throw new InvalidJob("spec.%s: \"%s\" must stay inside its folder".formatted(field, path));
    }
  }

  /** The sources of each mount. */
  private static Collection<List<FileSource>> mounted(SlurmJobSpec spec) {
    Map<List<String>, List<FileSource>> byMount = new LinkedHashMap<>();
    for (FileSource source : spec.files()) {
      if (source.mountPath() != null) {
        byMount
            .computeIfAbsent(
                List.of(
                    source.mountPath(),
                    folder(source, spec.files()),
                    requireNonNullElse(source.subPath(), "")),
                any -> new ArrayList<>())
            .add(source);
      }
    }
    return byMount.values();
  }

  /** Shell text that defines {@code prepare_volumes} for the batch script. */
  static String script(SlurmJobSpec spec) {
    List<List<String>> calls = new ArrayList<>();
    mounted(spec).forEach(sources -> calls.add(mountFiles(sources, spec)));
    for (int i = 0; i < spec.mounts().size(); i++) {
      Mount mount = spec.mounts().get(i);
      if (Boolean.TRUE.equals(mount.create())) {
        calls.add(List.of("make_mount_source", String.valueOf(i)));
      }
      if (mount.subPath() != null) {
        calls.add(List.of("narrow_mount_source", String.valueOf(i), mount.subPath()));
      }
    }
    for (Scratch scratch : spec.scratch()) {
      calls.add(
          List.of(
              "mount_scratch",
              scratch.mountPath(),
              Boolean.TRUE.equals(scratch.memory()) ? "memory" : "",
              requireNonNullElse(scratch.name(), ""),
              requireNonNullElse(scratch.subPath(), "")));
    }
    Pod pod = spec.pod();
    if (pod != null) {
      calls.add(
          List.of(
              "prepare_pod",
              requireNonNullElse(pod.hostname(), ""),
              requireNonNullElse(pod.subdomain(), "")));
    }
    return Shell.script("container/volumes.sh")
        + (pod == null ? "" : Shell.script("container/pod.sh"))
        + calls.stream()
            .map(call -> "  " + Shell.words(call) + "\n")
            .collect(joining("", "prepare_volumes() {\n", "  make_scratch\n}\n"));
  }

  private static List<String> mountFiles(List<FileSource> sources, SlurmJobSpec spec) {
    FileSource first = sources.get(0);
    boolean executable = sources.stream().anyMatch(one -> Boolean.TRUE.equals(one.executable()));
    return Stream.concat(
            Stream.of(
                "mount_files",
                folder(first, spec.files()),
                requireNonNullElse(first.subPath(), ""),
                requireNonNull(first.mountPath()),
                executable ? "executable" : ""),
            sources.stream()
                .flatMap(source -> source.text().entrySet().stream())
                .filter(file -> file.getValue().contains(INDEX))
                .map(Map.Entry::getKey))
        .toList();
  }
}
