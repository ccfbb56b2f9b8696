package dev.slipway.slurm;

import java.util.ArrayList;
import java.util.List;

/**
 * A batch script and what its header asks for.
 *
 * @param text the script, with CRLF, a byte-order mark and blank lines before {@code #!} mended
 * @param components the options as written, one list for each heterogeneous component
 * @param warnings each starts with its line's number in the script as it was given
 */
public record BatchScript(String text, List<List<SbatchOption>> components, List<String> warnings) {

  /** Reads a script as sbatch would, or refuses it with the line and the fix. */
  public static BatchScript parse(String script) {
    List<String> warnings = new ArrayList<>();
    String text = script;
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "line %d: the script holds a NUL: save it as UTF-8 text"
              .formatted(lineAt(text, text.indexOf('\0'))));
    }
    if (text.startsWith("\uFEFF")) {
      text = text.substring(1);
      warnings.add("line 1: removed a byte-order mark, which sbatch refuses");
    }
    if (text.contains("\r\n")) {
      warnings.add(
          "line %d: converted DOS (CRLF) line endings, which sbatch refuses"
              .formatted(lineAt(text, text.indexOf("\r\n"))));
      text = text.replaceAll("(?<!\r)\r++(\n|\\z)", "\n");
    }
    int blanks = text.length() - text.stripLeading().length();
    int firstLine = lineAt(text, blanks);
    text = text.substring(blanks);
    requireInterpreter(text, firstLine);
    if (blanks > 0) {
      warnings.add("line 1: removed blank lines or spaces before #!, which sbatch refuses");
    }
    Header header = new Header(List.of(text.split("\n", -1)), firstLine);
    warnings.addAll(header.warnings());
    return new BatchScript(text, header.components(), List.copyOf(warnings));
  }

  private static void requireInterpreter(String text, int line) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("the script is empty: start it with #!/bin/bash");
    }
    String first = text.split("\n", 2)[0];
    if (!first.startsWith("#!")) {
      throw new IllegalArgumentException(
          "line %d: the first line, \"%.60s\", does not start with #!: put #!/bin/bash first"
              .formatted(line, first));
    }
    if (first.indexOf('\r') >= 0) {
      throw new IllegalArgumentException(
          "line " + line + ": lines end in a carriage return alone: save with Unix line endings");
    }
  }

  private static int lineAt(String text, int offset) {
    return 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
  }
}
