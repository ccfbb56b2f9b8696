package dev.slipway.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.transfer.TarHeader;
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
  private final Consumer<String> warnings;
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

  /**
   * What holds in a folder.
   *
   * @param repository null outside any clone
   * @param repositoryPath the path of its folder in the snapshot, with a slash unless it is empty
   * @param ignored whether git ignores the folder itself
   */
  private record Scope(
      @Nullable Repository repository,
      String repositoryPath,
      IgnoreRules git,
      IgnoreRules own,
      boolean ignored) {

    Scope entering(Path folder, String prefix, boolean isIgnored) throws IOException {
      return new Scope(
          repository,
          repositoryPath,
          git.entering(folder, prefix),
          own.entering(folder, prefix),
          isIgnored);
    }

    boolean tracks(LocalFile file) {
      return repository != null
          && repository.tracks(file.path().substring(repositoryPath.length()));
    }
  }

  private FolderScan(FolderLimits limits, Consumer<String> warnings, String prefix) {
    this.limits = limits;
    this.warnings = warnings;
    this.prefix = prefix;
  }

  /** Refuses a folder that is past the limits. */
  public static Contents of(Path folder, FolderLimits limits, Consumer<String> warnings)
      throws IOException {
    Path real = folder.toRealPath();
    if (!Files.isDirectory(real)) {
      throw new PluginException(folder + " is not a folder");
    }
    Path root = Repository.rootOf(real);
    Repository repository = root == null ? null : new Repository(real, warnings);
    Path above = requireNonNullElse(root, real);
    String prefix = "";
    Scope scope =
        new Scope(
            repository,
            "",
            repository == null
                ? new IgnoreRules(IgnoreRules.GIT, false, List.of())
                : repository.rules(above, ""),
            new IgnoreRules(IgnoreRules.OWN, false, List.of()),
            false);
    while (!above.equals(real)) {
      scope = scope.entering(above, prefix, false);
      Path name = real.getName(above.getNameCount());
      above = above.resolve(name);
      prefix += LocalNames.text(name) + "/";
    }
    FolderScan scan = new FolderScan(limits, warnings, prefix);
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
      String reason = whyLeftOut(child, scope, own, ignored);
      if (reason != null) {
        leftOut
            .computeIfAbsent(reason, key -> new ArrayList<>())
            .add(child.path() + (child.isFolder() ? "/" : ""));
        continue;
      }
      kept.add(child);
      if (child.isFolder()) {
        walk(child, inside(child, scope, ignored));
      } else {
        files++;
        warnIfItLeaves(child);
      }
    }
  }

  /** A clone inside another has rules of its own, and none of the outer one's. */
  private Scope inside(LocalFile folder, Scope scope, boolean ignored) throws IOException {
    String path = prefix + folder.path() + "/";
    if (!Repository.isRoot(folder.file())) {
      return scope.entering(folder.file(), path, ignored);
    }
    Repository clone = new Repository(folder.file(), warnings);
    return new Scope(
            clone, folder.path() + "/", clone.rules(folder.file(), path), scope.own(), false)
        .entering(folder.file(), path, false);
  }

  /** A link with an absolute text is taken to name something on the cluster. */
  private void warnIfItLeaves(LocalFile file) throws IOException {
    if (file.type() != TarHeader.Type.LINK) {
      return;
    }
    String text = file.link();
    if (LocalNames.path(file.path())
        .resolveSibling(LocalNames.path(text))
        .normalize()
        .startsWith("..")) {
      warnings.accept(
          "the link %s leads out of the folder, to %s, which is not sent. Put a copy in its place, or send the folder that holds both with --source and work in this one with -D"
              .formatted(file.path(), text));
    }
  }

  private static @Nullable String whyLeftOut(
      LocalFile file, Scope scope, IgnoreRules.Match own, boolean ignored) throws IOException {
    if (file.type() == null) {
      return "as a socket, pipe or device";
    }
    if (own != IgnoreRules.Match.NONE) {
      return own == IgnoreRules.Match.IGNORED ? "by .slipwayignore" : null;
    }
    if (file.isFolder() && Files.exists(file.file().resolve("pyvenv.cfg"), NOFOLLOW_LINKS)) {
      return "as a virtual environment";
    }
    if (file.isFolder() && Files.isDirectory(file.file().resolve("conda-meta"), NOFOLLOW_LINKS)) {
      return "as a conda environment";
    }
    if (KeyFiles.isUsualHome(file.path())
        || isHiddenInHome(file)
        || (KeyFiles.isSecretUnlessTracked(file.name()) && !scope.tracks(file))) {
      return "as it may hold secrets";
    }
    return ignored && !scope.tracks(file) ? "by .gitignore" : null;
  }

  private static boolean isHiddenInHome(LocalFile file) throws IOException {
    return file.name().startsWith(".")
        && Files.exists(LocalFile.home())
        && Files.isSameFile(requireNonNull(file.file().getParent()), LocalFile.home());
  }
}
