package dev.slipway.cli.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.RawTerminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Shows a site's prompts, and reads one line for each. */
public final class Prompter {
  private final BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));

  /** A host must not be able to move the cursor, or to turn the text around. */
  public static String plain(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}&&[^\\n]]", "");
  }

  public String ask(String prompt, boolean echo) throws IOException {
    boolean hidden = !echo && Console.isTerminal(0);
    String line;
    try (RawTerminal unused = hidden ? RawTerminal.withoutEcho() : null) {
      Console.writeError(plain(prompt).getBytes(UTF_8));
      line = input.readLine();
    }
    if (hidden || !Console.isTerminal(0)) {
      Console.tell("");
    }
    if (line == null) {
      throw new PluginException("the input ended before that prompt was answered");
    }
    return line;
  }
}
