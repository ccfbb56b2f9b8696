package dev.slipway.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Quoting for bash, and the scripts that ship as resources. */
public final class Shell {
  private static final String PLAIN = "-_./:,+@%=";

  private Shell() {}

  /**
   * One word that bash reads back as exactly this text. Control characters are escaped, since
   * sbatch refuses a script that has a carriage return before a newline.
   */
  public static String quote(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("a NUL character cannot be passed to a program");
    }
    // In loops, since a pattern or a stream would slow the start of every job.
    boolean plain = !text.isEmpty() && text.charAt(0) != '=';
    boolean printable = true;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      plain &= c < 0x7f && (Character.isLetterOrDigit(c) || PLAIN.indexOf(c) >= 0);
      printable &= c >= ' ' && c != 0x7f;
    }
    if (printable) {
      return plain ? text : "'" + text.replace("'", "'\\''") + "'";
    }
    StringBuilder word = new StringBuilder("$'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean special = c < ' ' || c == 0x7f || c == '\'' || c == '\\';
      word.append(special ? String.format("\\%03o", (int) c) : String.valueOf(c));
    }
    return word.append('\'').toString();
  }

  public static String words(Collection<String> texts) {
    List<String> words = new ArrayList<>();
    for (String text : texts) {
      words.add(quote(text));
    }
    return String.join(" ", words);
  }

  /** A script under dev/slipway, less its comments, which a job has no use for. */
  public static String script(String name) {
    return source(name)
        .lines()
        .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
        .collect(joining("\n", "", "\n"));
  }

  /** A script under dev/slipway, as it is written. */
  public static String source(String name) {
    try (InputStream in = Shell.class.getResourceAsStream("/dev/slipway/" + name)) {
      return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
