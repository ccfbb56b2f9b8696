package dev.slipway.init.input;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command line. Each value is interpreted by the part that uses it. */
public final class Options {
  private static final List<String> FLAGS =
      List.of("--quiet", "--tf-config", "--entry-point", "--help");
  private static final List<String> WITH_VALUE =
      List.of(
          "--cpus",
          "--gpus",
          "--local-rank",
          "--port",
          "--interface",
          "--host-suffix",
          "--rendezvous",
          "--timeout",
          "--local-id",
          "--local-size",
          "--launch",
          "--sysroot",
          "--report",
          "--logs",
          "--workdir",
          "--image-config",
          "--image-workdir",
          "--notify",
          "--pod",
          "--unhandled",
          "--env-file");

  private final String directory;
  private final Map<String, String> values = new HashMap<>();
  private final List<String> envFiles = new ArrayList<>();
  private final List<String> command;

  /** Relative paths among the {@code words} start from {@code directory}. */
  public Options(List<String> words, String directory) {
    this.directory = directory;
    int at = 0;
    while (at < words.size() && !words.get(at).equals("--")) {
      String word = words.get(at++);
      int equals = word.indexOf('=');
      String name = equals < 0 ? word : word.substring(0, equals);
      if (FLAGS.contains(word)) {
        values.put(word, "");
      } else if (!WITH_VALUE.contains(name)) {
        throw new InitFailure(
            word.startsWith("-")
                ? "unknown option \"" + word + "\"; see --help"
                : "\"" + word + "\" is not an option; put -- before the command");
      } else if (equals >= 0) {
        put(name, word.substring(equals + 1));
      } else {
        put(name, at < words.size() && !words.get(at).equals("--") ? words.get(at++) : "");
      }
    }
    command = words.subList(Math.min(at + 1, words.size()), words.size());
  }

  private void put(String name, String value) {
    if (value.isEmpty() && !name.equals("--host-suffix")) {
      throw new InitFailure(name + " needs a value");
    }
    if (name.equals("--env-file")) {
      envFiles.add(value);
    } else {
      values.put(name, value);
    }
  }

  /** Fills what the command line left out. */
  public void defaultTo(Map<String, String> defaults) {
    for (Map.Entry<String, String> option : defaults.entrySet()) {
      values.putIfAbsent(option.getKey(), option.getValue());
    }
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public String text(String name, String otherwise) {
    return values.getOrDefault(name, otherwise);
  }

  public int number(String name, int least, int most, int otherwise) {
    return has(name) ? Numbers.between(name, text(name, ""), least, most) : otherwise;
  }

  public @Nullable File file(String name) {
    return has(name) ? resolve(text(name, "")) : null;
  }

  /** The option's path, which must be a directory if it is given. */
  public @Nullable File directory(String name) {
    File file = file(name);
    if (file != null && !file.isDirectory()) {
      throw InitFailure.of(name, text(name, ""), "no such directory");
    }
    return file;
  }

  /** The JVM does not run in the task's directory, so it needs every path whole. */
  public File resolve(String path) {
    if (path.startsWith("/")) {
      return new File(path);
    }
    if (directory.isEmpty()) {
      throw InitFailure.of("path", path, "it is relative, and the current directory is gone");
    }
    return new File(directory, path);
  }

  public String read(String name, String path) {
    try {
      return SmallFile.read(resolve(path));
    } catch (IOException e) {
      throw new InitFailure(name + " \"" + path + "\" cannot be read", e);
    }
  }

  public List<String> envFiles() {
    return envFiles;
  }

  public List<String> command() {
    return command;
  }
}
