package dev.slipway.run.pack;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of a worker's log. The launcher puts "INDEX.ATTEMPT" before each line of an element's, and
 * then a space, or a plus if the element had not ended that line. Text is bytes, one to a char.
 *
 * @param text with its line end, if it had one
 */
public record ElementLine(int index, int attempt, String text) {
  private static final Pattern FORM = Pattern.compile("([0-9]{1,7})\\.([0-9]{1,9})([ +])");

  public static String label(int index, int attempt) {
    return index + "." + attempt;
  }

  /** Null for a line of the worker's own. */
  public static @Nullable ElementLine parse(String line) {
    Matcher label = FORM.matcher(line);
    return label.lookingAt()
        ? new ElementLine(
            Integer.parseInt(label.group(1)),
            Integer.parseInt(label.group(2)),
            line.substring(label.end()) + (label.group(3).equals(" ") ? "\n" : ""))
        : null;
  }
}
