package dev.slipway.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The directives of a script: those that start in column 1, before the first command. */
final class Header {
  private static final Pattern DIRECTIVE = Pattern.compile("#(?:SBATCH|SLURM)(.*)", Pattern.DOTALL);
  private static final Pattern SEPARATOR = Pattern.compile("(?i)hetjob|packjob");
  private static final Pattern HERE_DOCUMENT = Pattern.compile("(?<!<)<<-?\\s*['\"\\\\]?(\\w+)");

  private final List<List<SbatchOption>> components = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> words = new ArrayList<>();
  private final List<Integer> wordLines = new ArrayList<>();

  Header(List<String> lines, int firstNumber) {
    int index = 0;
    for (; index < lines.size() && !isCommand(lines.get(index)); index++) {
      readComment(lines.get(index), firstNumber + index);
    }
    endComponent();
    readBody(lines.subList(index, lines.size()), firstNumber + index);
  }

  List<List<SbatchOption>> components() {
    return List.copyOf(components);
  }

  List<String> warnings() {
    return warnings;
  }

  private static boolean isCommand(String line) {
    return !line.isBlank() && !line.stripLeading().startsWith("#");
  }

  private void readComment(String line, int number) {
    Matcher directive = DIRECTIVE.matcher(line);
    if (!directive.matches()) {
      HeaderSlips.inComment(line).ifPresent(slip -> warn(number, slip));
      return;
    }
    List<String> found;
    try {
      found = DirectiveWords.of(directive.group(1));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("line " + number + ": " + e.getMessage(), e);
    }
    if (!found.isEmpty() && SEPARATOR.matcher(found.get(0)).matches()) {
      endComponent();
      found = found.subList(1, found.size());
    }
    for (String word : found) {
      if (SbatchOptions.hasTypographicDash(word)) {
        warn(number, '"' + word + "\" starts with a typographic dash and is ignored: type hyphens");
        return;
      }
      HeaderSlips.inWord(word).ifPresent(slip -> warn(number, slip));
      words.add(word);
      wordLines.add(number);
    }
  }

  /** sbatch joins a component's lines into one command line, so a value may be on the next line. */
  private void endComponent() {
    components.add(SbatchOptions.parse(words, index -> "line " + wordLines.get(index) + ": "));
    words.clear();
    wordLines.clear();
  }

  private void readBody(List<String> lines, int firstNumber) {
    @Nullable String hereDocumentEnd = null;
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index).strip();
      if (hereDocumentEnd != null) {
        // A script that writes another script has that one's directives here, and rightly.
        hereDocumentEnd = line.equals(hereDocumentEnd) ? null : hereDocumentEnd;
      } else if (line.startsWith("#SBATCH")) {
        warn(
            firstNumber + index,
            "\"%s\" is ignored because it follows the first command (line %d): move it above"
                .formatted(line, firstNumber));
      } else if (line.startsWith("SBATCH -")) {
        warn(firstNumber + index, '"' + line + "\" is run as a command: write #SBATCH");
      } else if (isCommand(line)) {
        int number = firstNumber + index;
        BodySlips.in(line).ifPresent(slip -> warn(number, slip));
        Matcher start = HERE_DOCUMENT.matcher(line);
        hereDocumentEnd = start.find() ? start.group(1) : null;
      }
    }
  }

  private void warn(int number, String slip) {
    warnings.add("line " + number + ": " + slip);
  }
}
