package dev.slipway.cli.manifest;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.slurm.BatchScript;
import java.io.IOException;

/** A batch script from the user's machine. */
public final class ScriptFile {
  private ScriptFile() {}

  /** Reads a script, and prints its warnings. */
  public static BatchScript read(String file) throws IOException {
    return parse(Console.read(file), file.equals("-") ? "standard input" : file);
  }

  public static BatchScript parse(String text, String source) {
    BatchScript script;
    try {
      script = BatchScript.parse(text);
    } catch (IllegalArgumentException e) {
      throw new PluginException(source + ": " + e.getMessage(), e);
    }
    script.warnings().forEach(warning -> Console.warn(source + ": " + warning));
    Tokens.warnings(text).forEach(warning -> Console.warn(source + ": " + warning));
    return script;
  }

  public static String baseName(String file) {
    return file.substring(file.lastIndexOf('/') + 1);
  }
}
