package dev.slipway.cli;

import dev.slipway.slurm.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells the plugin's flags from sbatch's, which may be mixed before the script. Both have -n and
 * -o: a number after -n is sbatch's, and so is anything after -o but an output format.
 */
final class SubmitFlags {
  private static final Set<String> OWN_WITH_VALUE =
      Set.of(
          "-n",
          "--namespace",
          "--context",
          "--kubeconfig",
          "--user",
          "--server",
          "--token",
          "--as",
          "--as-group",
          "--request-timeout",
          "--name",
          "-o",
          "--output");
  private static final Pattern OWN_SWITCH = Pattern.compile("-h|--help|--dry-run(=.*)?");

  private SubmitFlags() {}

  /** The plugin's flags, then "--", then sbatch's whole command line. */
  static List<String> separate(List<String> words) {
    List<String> own = new ArrayList<>();
    List<String> sbatch = new ArrayList<>();
    int at = 0;
    while (at < words.size() && !words.get(at).equals("--") && words.get(at).matches("(?s)-.+")) {
      String word = words.get(at);
      List<String> rest = words.subList(at, words.size());
      int ownWords = OWN_SWITCH.matcher(word).matches() ? 1 : ownWords(rest);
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
  private static int ownWords(List<String> words) {
    String[] parts = words.get(0).split("=", 2);
    String flag = parts[0].startsWith("--") ? parts[0] : words.get(0).substring(0, 2);
    boolean attached = words.get(0).length() > flag.length();
    if (!OWN_WITH_VALUE.contains(flag) || (!attached && words.size() < 2)) {
      return 0;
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
