package dev.slipway.cli.manifest;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.slurm.BatchScript;
import java.io.IOException;
import java.util.stream.Stream;

/** A batch script from the user's machine. */
public final class ScriptFile {
  private ScriptFile() {}

  /** Reads a script, and prints its warnings. */
  public static BatchScript read(String file) throws IOException {
    return parse(Console.read(file), file);
  }

  /** The same for the text of that file. */
  public static BatchScript parse(String text, String file) {
    BatchScript script = parseQuietly(text, file);
    Stream.concat(script.warnings().stream(), Tokens.warnings(text).stream())
        .forEach(warning -> Console.warn(source(file) + ": " + warning));
    return script;
  }

  public static BatchScript parseQuietly(String text, String file) {
    try {
      return BatchScript.parse(text);
    } catch (IllegalArgumentException e) {
      throw new PluginException(source(file) + ": " + e.getMessage(), e);
    }
  }

  private static String source(String file) {
    return file.equals("-") ? "standard input" : file;
  }

  public static String baseName(String file) {
    return file.substring(file.lastIndexOf('/') + 1);
  }
}
