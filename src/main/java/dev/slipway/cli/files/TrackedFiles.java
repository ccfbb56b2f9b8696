package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.transfer.RawNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What git tracks under a folder. Git itself is asked, since only it reads every kind of index. */
final class TrackedFiles {
  private final Path folder;
  private final Consumer<String> warnings;
  private @Nullable NavigableSet<String> paths;

  TrackedFiles(Path folder, Consumer<String> warnings) {
    this.folder = folder;
    this.warnings = warnings;
  }

  /** The nearest folder at or above this one that is a repository's root, or null. */
  static @Nullable Path repositoryOf(Path folder) {
    Path root = folder;
    while (root != null && !Files.exists(root.resolve(".git"))) {
      root = root.getParent();
    }
    return root;
  }

  /** Whether this file is tracked, or anything in this folder is. */
  boolean has(String path) {
    if (paths == null) {
      paths = list();
    }
    String inside = paths.ceiling(path + "/");
    return paths.contains(path) || (inside != null && inside.startsWith(path + "/"));
  }

  private NavigableSet<String> list() {
    if (repositoryOf(folder) == null) {
      return new TreeSet<>();
    }
    String problem;
    try {
      Process git =
          new ProcessBuilder(
                  "git", "-c", "core.fsmonitor=", "ls-files", "-z", "--recurse-submodules")
              .directory(folder.toFile())
              .start();
      String listed = RawNames.decode(git.getInputStream().readAllBytes());
      problem =
          new String(git.getErrorStream().readAllBytes(), UTF_8).lines().findFirst().orElse("");
      if (git.onExit().join().exitValue() == 0) {
        return new TreeSet<>(List.of(listed.split("\0", -1)));
      }
    } catch (IOException e) {
      problem = "git cannot be run";
    }
    warnings.accept("tracked files that .gitignore names are left out too: " + problem);
    return new TreeSet<>();
  }
}
