package dev.slipway.slurm;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One option of sbatch.
 *
 * @param name the full long name, without dashes
 * @param value null for a switch such as {@code --exclusive}
 */
public record SbatchOption(String name, @Nullable String value) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]*");
  private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[A-Za-z0-9_.,:/@%+=\\[\\]-]*");

  /** Refuses what no command line can carry. */
  public SbatchOption {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "\"--" + name + "\" is not an option's name: write --name=value");
    }
    if (value != null && value.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("the value of --" + name + " holds a NUL: remove it");
    }
  }

  /** The option as one word of a command line. */
  public String argument() {
    return value == null ? "--" + name : "--" + name + "=" + value;
  }

  /** The option as a header line, without its line end, that sbatch reads back unchanged. */
  public String directive() {
    if (value == null || NEEDS_NO_QUOTES.matcher(value).matches()) {
      return "#SBATCH " + argument();
    }
    if (value.indexOf('\n') >= 0) {
      throw new IllegalArgumentException(
          "the value of --" + name + " holds a line break, which no #SBATCH line can: remove it");
    }
    return "#SBATCH --" + name + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
