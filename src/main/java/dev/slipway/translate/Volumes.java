package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.slipway.api.FileSource;
import dev.slipway.api.Scratch;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.shell.Shell;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a container shows of {@code files} and {@code scratch}. container/volumes.sh mounts it. */
final class Volumes {
  private Volumes() {}

  /** Where, among the job's secrets, the files of the source at this position go. */
  static String folder(FileSource source, int position) {
    return source.path() != null ? "files/" + source.path() : "volumes/" + position;
  }

  /** Throws {@link InvalidJob} for the first fault. */
  static void check(SlurmJobSpec spec) {
    for (FileSource source : spec.files()) {
      if (source.mountPath() != null && spec.image() == null) {
        throw new InvalidJob(
            "spec.files: mountPath needs an image; on the host, use path and $SLIPWAY_FILES");
      }
      Stream.concat(
              Stream.ofNullable(source.subPath()),
              source.items().stream().map(FileSource.Item::path))
          .filter(path -> path.startsWith("/") || ("/" + path + "/").contains("/../"))
          .findFirst()
          .ifPresent(
              path -> {
                throw new InvalidJob("spec.files: \"" + path + "\" must stay inside its folder");
              });
    }
    Set<String> taken = new HashSet<>();
    spec.mounts().forEach(mount -> taken.add(requireNonNullElse(mount.mountPath(), mount.path())));
    Stream.concat(
            spec.files().stream().flatMap(source -> Stream.ofNullable(source.mountPath())),
            spec.scratch().stream().map(Scratch::mountPath))
        .forEach(
            path -> {
              if (!taken.add(path)) {
                throw new InvalidJob(
                    "mounts, files and scratch: two of them have the mountPath " + path);
              }
            });
  }

  /** Shell text that defines {@code prepare_volumes} for the batch script. */
  static String script(SlurmJobSpec spec) {
    List<List<String>> calls = new ArrayList<>();
    for (int i = 0; i < spec.files().size(); i++) {
      FileSource source = spec.files().get(i);
      if (source.mountPath() != null) {
        calls.add(
            List.of(
                "mount_files",
                folder(source, i) + (source.subPath() == null ? "" : "/" + source.subPath()),
                source.mountPath(),
                Boolean.TRUE.equals(source.executable()) ? "executable" : ""));
      }
    }
    for (int i = 0; i < spec.mounts().size(); i++) {
      if (Boolean.TRUE.equals(spec.mounts().get(i).create())) {
        calls.add(List.of("make_mount_source", String.valueOf(i)));
      }
    }
    for (Scratch scratch : spec.scratch()) {
      calls.add(
          List.of(
              "mount_scratch",
              scratch.mountPath(),
              Boolean.TRUE.equals(scratch.memory()) ? "memory" : ""));
    }
    return Shell.script("container/volumes.sh")
        + calls.stream()
            .map(call -> "  " + Shell.words(call) + "\n")
            .collect(joining("", "prepare_volumes() {\n", "  make_scratch\n}\n"));
  }
}
