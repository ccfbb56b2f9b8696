package dev.slipway.slurm;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Mistakes in a header that sbatch passes over in silence. */
final class HeaderSlips {
  private static final String KEYWORD = "SBATCH";
  private static final int MOST_TYPING_ERRORS = 2;

  // "##SBATCH", "#!SBATCH" and "# SBATCH" are how people switch a line off, and do not match.
  private static final Pattern LIKE_DIRECTIVE = Pattern.compile("\\s*#([A-Za-z$_]{4,8})\\s+-.*");
  private static final Pattern FOREIGN = Pattern.compile("#(PBS|BSUB)\\s+-.*");
  private static final Pattern EXPANSION = Pattern.compile("\\$[A-Za-z_{(]|(^|=)~/");
  private static final Pattern TYPOGRAPHIC =
      Pattern.compile("[\u2010-\u2015\u2212\u2018\u2019\u201c\u201d\u00a0]");

  private HeaderSlips() {}

  /** The slip in a header line that sbatch takes for a comment. */
  static Optional<String> inComment(String line) {
    String quoted = '"' + line.strip() + '"';
    if (line.stripLeading().startsWith("#" + KEYWORD)) {
      return Optional.of(quoted + " is ignored because it is indented: start it in column 1");
    }
    if (FOREIGN.matcher(line).matches()) {
      return Optional.of(quoted + " is for another scheduler and is ignored: write it as #SBATCH");
    }
    Matcher like = LIKE_DIRECTIVE.matcher(line);
    if (like.matches()
        && distance(like.group(1).toUpperCase(Locale.ROOT), KEYWORD) <= MOST_TYPING_ERRORS) {
      return Optional.of(quoted + " is ignored because it is misspelt: write #SBATCH");
    }
    return Optional.empty();
  }

  /** The slip in one word of a directive. */
  static Optional<String> inWord(String word) {
    if (EXPANSION.matcher(word).find()) {
      return Optional.of(
          '"' + word + "\" is taken as typed, since no shell expands a directive: write the value");
    }
    if (TYPOGRAPHIC.matcher(word).find()) {
      return Optional.of(
          '"' + word + "\" holds a typographic dash, quote or space: type the plain one");
    }
    return Optional.empty();
  }

  private static int distance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[to.length()];
  }
}
