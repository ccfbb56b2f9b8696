package dev.slipway.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.slipway.transfer.RawNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jgit.ignore.FastIgnoreRule;

/**
 * The rules of all ignore files of one name that apply in a folder. The last that matches counts.
 */
record IgnoreRules(String fileName, List<Rule> rules) {
  static {
    // JGit logs a pattern that it cannot read, and the plugin has no logger to be told about.
    System.setProperty("slf4j.internal.verbosity", "ERROR");
  }

  enum Match {
    NONE,
    IGNORED,
    BROUGHT_BACK
  }

  /** A line of a file whose folder's path, with its slash, has so many characters. */
  record Rule(FastIgnoreRule pattern, int folderLength) {}

  /**
   * Adds a folder's own file, if it has one. As in git, a link does not count.
   *
   * @param prefix the folder's path from the repository's root, with a slash unless it is empty
   */
  IgnoreRules entering(Path folder, String prefix) throws IOException {
    Path file = folder.resolve(fileName);
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      return this;
    }
    List<Rule> more = new ArrayList<>(rules);
    RawNames.decode(Files.readAllBytes(file))
        .replaceFirst("^\uFEFF", "")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(FastIgnoreRule::new)
        .filter(pattern -> !pattern.isEmpty())
        .forEach(pattern -> more.add(new Rule(pattern, prefix.length())));
    return new IgnoreRules(fileName, more);
  }

  /** What the rules say of a path from the repository's root, and not of the folders above it. */
  Match match(String path, boolean isFolder) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      Rule rule = rules.get(i);
      if (rule.pattern().isMatch(path.substring(rule.folderLength()), isFolder, true)) {
        return rule.pattern().getResult() ? Match.IGNORED : Match.BROUGHT_BACK;
      }
    }
    return Match.NONE;
  }
}
