package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.slipway.cli.kube.PluginException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.eclipse.jgit.ignore.FastIgnoreRule;

/**
 * The rules of all ignore files of one name that apply in a folder. The last that matches counts.
 */
record IgnoreRules(String fileName, boolean anyCase, List<Rule> rules) {
  static final String GIT = ".gitignore";
  static final String OWN = ".slipwayignore";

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
    return Files.isRegularFile(file, NOFOLLOW_LINKS) ? with(file, prefix) : this;
  }

  /** Adds the rules of a file, if it is there. */
  IgnoreRules with(Path file, String prefix) throws IOException {
    if (!Files.isRegularFile(file)) {
      return this;
    }
    List<Rule> more = new ArrayList<>(rules);
    for (String line : lines(file)) {
      FastIgnoreRule pattern = new FastIgnoreRule(folded(line));
      if (!pattern.isEmpty()) {
        more.add(new Rule(pattern, prefix.length()));
      }
    }
    return new IgnoreRules(fileName, anyCase, more);
  }

  /** What the rules say of a path from the repository's root, and not of the folders above it. */
  Match match(String path, boolean isFolder) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      Rule rule = rules.get(i);
      if (rule.pattern().isMatch(folded(path.substring(rule.folderLength())), isFolder, true)) {
        return rule.pattern().getResult() ? Match.IGNORED : Match.BROUGHT_BACK;
      }
    }
    return Match.NONE;
  }

  private String folded(String text) {
    return anyCase ? text.toLowerCase(Locale.ROOT) : text;
  }

  /** A rule in another encoding would match nothing, and what it names would be sent. */
  private static List<String> lines(Path file) throws IOException {
    String text = new String(Files.readAllBytes(file), UTF_8);
    List<String> lines =
        text.replaceFirst("^\uFEFF", "")
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .toList();
    boolean wide = text.indexOf('\0') >= 0;
    if (wide || lines.stream().anyMatch(line -> line.indexOf('\uFFFD') >= 0)) {
      throw new PluginException(
          "%s is not UTF-8 text, and looks like %s: save it as UTF-8, or its rules would be missed"
              .formatted(file, wide ? "UTF-16" : "Windows-1252"));
    }
    return lines;
  }
}
