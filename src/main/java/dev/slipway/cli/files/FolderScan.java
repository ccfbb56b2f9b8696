package dev.slipway.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.kube.PluginException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds what of a folder belongs in its snapshot. It reads no file but the ignore files. */
public final class FolderScan {
  private final FolderLimits limits;
  private final TrackedFiles tracked;
  private final String prefix;
  private final List<LocalFile> kept = new ArrayList<>();
  private final Map<String, List<String>> leftOut = new TreeMap<>();
  private long files;

  /**
   * The outcome.
   *
   * @param kept each folder before what it holds
   * @param leftOut paths, by the reason
   */
  public record Contents(List<LocalFile> kept, Map<String, List<String>> leftOut) {
    public long files() {
      return kept.stream().filter(file -> !file.isFolder()).count();
    }

    public long bytes() {
      return kept.stream().mapToLong(LocalFile::size).sum();
    }
  }

  /** The rules in force in a folder, and whether git ignores the folder itself. */
  private record Scope(IgnoreRules git, IgnoreRules own, boolean ignored) {
    Scope entering(Path folder, String prefix, boolean isIgnored) throws IOException {
      return new Scope(git.entering(folder, prefix), own.entering(folder, prefix), isIgnored);
    }
  }

  private FolderScan(FolderLimits limits, TrackedFiles tracked, String prefix) {
    this.limits = limits;
    this.tracked = tracked;
    this.prefix = prefix;
  }

  /** Refuses a folder that is past the limits. */
  public static Contents of(Path folder, FolderLimits limits, Consumer<String> warnings)
      throws IOException {
    Path real = folder.toRealPath();
    if (!Files.isDirectory(real)) {
      throw new PluginException(folder + " is not a folder");
    }
    Path above = requireNonNullElse(TrackedFiles.repositoryOf(real), real);
    String prefix = "";
    Scope scope =
        new Scope(
            new IgnoreRules(".gitignore", List.of()),
            new IgnoreRules(".slipwayignore", List.of()),
            false);
    while (!above.equals(real)) {
      scope = scope.entering(above, prefix, false);
      Path name = real.getName(above.getNameCount());
      above = above.resolve(name);
      prefix += LocalNames.text(name) + "/";
    }
    FolderScan scan = new FolderScan(limits, new TrackedFiles(real, warnings), prefix);
    scan.walk(LocalFile.of(real, ""), scope.entering(real, prefix, false));
    Contents contents = new Contents(scan.kept, scan.leftOut);
    limits.check(real, contents);
    return contents;
  }

  private void walk(LocalFile folder, Scope scope) throws IOException {
    for (LocalFile child : folder.children()) {
      if (child.name().equals(".git") || limits.isFarPast(files)) {
        continue;
      }
      String path = prefix + child.path();
      IgnoreRules.Match own = scope.own().match(path, child.isFolder());
      boolean ignored =
          own == IgnoreRules.Match.NONE
              && (scope.ignored()
                  || scope.git().match(path, child.isFolder()) == IgnoreRules.Match.IGNORED);
      String reason = whyLeftOut(child, own, ignored);
      if (reason != null) {
        leftOut
            .computeIfAbsent(reason, key -> new ArrayList<>())
            .add(child.path() + (child.isFolder() ? "/" : ""));
        continue;
      }
      kept.add(child);
      if (child.isFolder()) {
        walk(child, scope.entering(child.file(), path + "/", ignored));
      } else {
        files++;
      }
    }
  }

  private @Nullable String whyLeftOut(LocalFile file, IgnoreRules.Match own, boolean ignored) {
    if (file.type() == null) {
      return "as a socket, pipe or device";
    }
    if (own != IgnoreRules.Match.NONE) {
      return own == IgnoreRules.Match.IGNORED ? "by .slipwayignore" : null;
    }
    if (file.isFolder() && Files.exists(file.file().resolve("pyvenv.cfg"), NOFOLLOW_LINKS)) {
      return "as a virtual environment";
    }
    if (file.name().equals(".env")) {
      return "as it may hold secrets";
    }
    return ignored && !tracked.has(file.path()) ? "by .gitignore" : null;
  }
}
