package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.follow.Background;
import dev.slipway.transfer.RawNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A folder in a git clone. Git itself is asked, since only it reads every index and setting. */
final class Repository {
  private final Path folder;
  private final Consumer<String> warnings;
  private @Nullable NavigableSet<String> tracked;
  private boolean warned;

  Repository(Path folder, Consumer<String> warnings) {
    this.folder = folder;
    this.warnings = warnings;
  }

  static boolean isRoot(Path folder) {
    return Files.exists(folder.resolve(".git"));
  }

  /** The nearest folder at or above this one that is a repository's root, or null. */
  static @Nullable Path rootOf(Path folder) {
    Path root = folder;
    while (root != null && !isRoot(root)) {
      root = root.getParent();
    }
    return root;
  }

  /** Whether this file is tracked, or anything in this folder is. */
  boolean tracks(String path) {
    if (tracked == null) {
      tracked = new TreeSet<>(List.of(git("ls-files", "-z").orElse("").split("\0", -1)));
    }
    String inside = tracked.ceiling(path + "/");
    return tracked.contains(path) || (inside != null && inside.startsWith(path + "/"));
  }

  /**
   * The rules that hold before any {@code .gitignore}: the user's global ones, and the clone's own.
   *
   * @param prefix the root's path, as {@link IgnoreRules#entering} takes it
   */
  IgnoreRules rules(Path root, String prefix) throws IOException {
    String home = LocalFile.home().toString();
    String config = System.getenv().getOrDefault("XDG_CONFIG_HOME", "");
    String usual = (config.isEmpty() ? home + "/.config" : config) + "/git/ignore";
    String global =
        line("config", "--type=path", "--default=" + usual, "core.excludesFile").orElse(usual);
    boolean anyCase =
        line("config", "--type=bool", "--default=false", "core.ignoreCase")
            .orElse("")
            .equals("true");
    Path own =
        line("rev-parse", "--git-path", "info/exclude")
            .map(path -> folder.resolve(LocalNames.path(path)))
            .orElse(root.resolve(".git/info/exclude"));
    IgnoreRules rules = new IgnoreRules(IgnoreRules.GIT, anyCase, List.of());
    return (global.isEmpty() ? rules : rules.with(root.resolve(LocalNames.path(global)), prefix))
        .with(own, prefix);
  }

  /** The lines of git's status of the whole clone, with the branch's headers. */
  List<String> status() {
    return git(
            "--no-optional-locks",
            "status",
            "--porcelain=v2",
            "--branch",
            "--untracked-files=normal")
        .orElse("")
        .lines()
        .toList();
  }

  private Optional<String> line(String... arguments) {
    return git(arguments).map(text -> text.replaceFirst("\n$", ""));
  }

  /** What git prints; nothing, and one warning, if it fails. */
  private Optional<String> git(String... arguments) {
    List<String> command = new ArrayList<>(List.of("git", "-c", "core.fsmonitor="));
    command.addAll(List.of(arguments));
    String problem;
    try {
      Process git = new ProcessBuilder(command).directory(folder.toFile()).start();
      Supplier<byte[]> errors = Background.ahead(git.getErrorStream()::readAllBytes);
      String output = RawNames.decode(git.getInputStream().readAllBytes());
      problem = new String(errors.get(), UTF_8).lines().findFirst().orElse("");
      if (git.onExit().join().exitValue() == 0) {
        return Optional.of(output);
      }
    } catch (IOException e) {
      problem = "git cannot be run";
    }
    if (!warned) {
      warnings.accept(
          "what git tracks in "
              + folder
              + " is not known, so its ignore files hold for all: "
              + problem);
      warned = true;
    }
    return Optional.empty();
  }
}
