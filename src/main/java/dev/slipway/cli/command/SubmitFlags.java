package dev.slipway.cli.command;

import dev.slipway.slurm.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Tells the plugin's flags from sbatch's, which may be mixed before the script. Both have -n and
 * -o: a number after -n is sbatch's, and so is anything after -o but an output format.
 */
public final class SubmitFlags {
  /** Those that take sbatch's options. */
  public static final Set<String> COMMANDS = Set.of("submit", "run", "shell", "rerun", "alloc");

  private SubmitFlags() {}

  /**
   * The plugin's flags, then "--", the job that the command is about if any, and sbatch's whole
   * command line.
   */
  public static List<String> separate(List<String> words, CommandSpec command) {
    List<String> own = new ArrayList<>();
    List<String> sbatch = new ArrayList<>();
    int at = 0;
    boolean lacksJob = command.userObject() instanceof RerunCommand;
    while (at < words.size() && !words.get(at).equals("--")) {
      if (!words.get(at).matches("(?s)-.+")) {
        if (!lacksJob) {
          break;
        }
        sbatch.add(0, words.get(at++));
        lacksJob = false;
        continue;
      }
      List<String> rest = words.subList(at, words.size());
      int ownWords = ownWords(rest, command);
      int count = ownWords > 0 ? ownWords : SbatchOptions.wordsInFirst(rest);
      (ownWords > 0 ? own : sbatch).addAll(rest.subList(0, count));
      at += count;
    }
    own.add("--");
    own.addAll(sbatch);
    own.addAll(words.subList(at, words.size()));
    return own;
  }

  /** How many of the first words are a flag of the plugin's and its value; 0 if they are not. */
  private static int ownWords(List<String> words, CommandSpec command) {
    String[] parts = words.get(0).split("=", 2);
    String flag = parts[0].startsWith("--") ? parts[0] : words.get(0).substring(0, 2);
    boolean attached = words.get(0).length() > flag.length();
    OptionSpec option = command.optionsMap().get(flag);
    if (option == null) {
      return 0;
    }
    if (option.arity().min() == 0 || (!attached && words.size() < 2)) {
      return 1;
    }
    String value =
        attached ? words.get(0).substring(flag.length()).replaceFirst("^=", "") : words.get(1);
    boolean own =
        switch (flag) {
          case "-n" -> !value.matches("\\d+");
          case "-o", "--output" -> value.matches("name|json|yaml");
          default -> true;
        };
    return !own ? 0 : attached ? 1 : 2;
  }
}
