package dev.slipway.slurm;

import dev.slipway.slurm.OptionTable.Entry;
import dev.slipway.slurm.OptionTable.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads words as sbatch reads its command line. Order and repeats are kept; the last one wins. */
public final class SbatchOptions {
  /** A command line's options, and the words from the first that is no option onwards. */
  public record CommandLine(List<SbatchOption> options, List<String> operands) {}

  private final List<String> words;
  private final boolean operandsFollow;
  private final List<SbatchOption> options = new ArrayList<>();
  private int next;

  private SbatchOptions(List<String> words, boolean operandsFollow) {
    this.words = words;
    this.operandsFollow = operandsFollow;
  }

  /** Reads words that must all be options or their values. */
  public static List<SbatchOption> parse(List<String> words) {
    return parse(words, index -> "");
  }

  /** As {@link #parse(List)}; {@code place} starts a message about the word at an index. */
  static List<SbatchOption> parse(List<String> words, IntFunction<String> place) {
    SbatchOptions reader = new SbatchOptions(words, false);
    while (reader.next < words.size()) {
      int start = reader.next;
      try {
        reader.readOption();
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(place.apply(start) + e.getMessage(), e);
      }
    }
    return List.copyOf(reader.options);
  }

  /** Reads options up to the script. A site's own option needs {@code =} before its value. */
  public static CommandLine parseCommandLine(List<String> words) {
    SbatchOptions reader = new SbatchOptions(words, true);
    while (reader.next < words.size() && looksLikeOption(words.get(reader.next))) {
      if (words.get(reader.next).equals("--")) {
        reader.next++;
        break;
      }
      reader.readOption();
    }
    return new CommandLine(
        List.copyOf(reader.options), List.copyOf(words.subList(reader.next, words.size())));
  }

  /** How many words a command line's first option takes up, with its value. */
  public static int wordsInFirst(List<String> words) {
    SbatchOptions reader = new SbatchOptions(words, true);
    reader.readOption();
    return reader.next;
  }

  /** Whether one of a word's leading dashes is of the kind that word processors put in. */
  static boolean hasTypographicDash(String word) {
    return word.matches("(?s)-?[\u2010-\u2015\u2212].*");
  }

  private static boolean looksLikeOption(String word) {
    return (word.startsWith("-") && word.length() > 1) || hasTypographicDash(word);
  }

  private void readOption() {
    String word = words.get(next++);
    if (hasTypographicDash(word)) {
      throw refusal(word, "starts with a typographic dash: type plain hyphens");
    } else if (word.startsWith("--") && word.length() > 2 && word.charAt(2) != '=') {
      readLong(word);
    } else if (looksLikeOption(word) && word.charAt(1) != '-') {
      readShort(word);
    } else {
      throw refusal(word, "is not an option: write --name=value, and quote a value with spaces");
    }
  }

  private void readLong(String word) {
    int equals = word.indexOf('=');
    String name = word.substring(2, equals < 0 ? word.length() : equals);
    String attached = equals < 0 ? null : word.substring(equals + 1);
    Optional<Entry> known = OptionTable.ofName(name);
    if (known.isPresent()) {
      add(known.get(), word, attached);
      return;
    }
    // Only the site's plugin knows whether its option takes a value, so go by what follows.
    boolean valueFollows =
        attached == null
            && !operandsFollow
            && next < words.size()
            && !looksLikeOption(words.get(next));
    options.add(new SbatchOption(name, valueFollows ? separateValue(name) : attached));
  }

  private void readShort(String word) {
    for (int i = 1; i < word.length(); i++) {
      char letter = word.charAt(i);
      Entry entry =
          OptionTable.ofLetter(letter)
              .orElseThrow(
                  () -> refusal(word, "has no meaning to sbatch: there is no option -" + letter));
      if (entry.value() != Value.NONE && i + 1 < word.length()) {
        add(entry, word, word.substring(i + 1));
        return;
      }
      add(entry, word, null);
    }
  }

  private void add(Entry entry, String word, @Nullable String attached) {
    if (entry.value() == Value.NONE && attached != null) {
      throw refusal(word, "takes no value: write --" + entry.name());
    }
    boolean separate = entry.value() == Value.REQUIRED && attached == null;
    options.add(new SbatchOption(entry.name(), separate ? separateValue(entry.name()) : attached));
  }

  private String separateValue(String name) {
    if (next == words.size()) {
      throw refusal("--" + name, "needs a value: write --" + name + "=VALUE");
    }
    String value = words.get(next++);
    if (value.equals("=")) {
      String meant = next < words.size() ? words.get(next) : "VALUE";
      throw refusal("--" + name + " =", "has spaces around =: write --" + name + "=" + meant);
    }
    return value;
  }

  private static IllegalArgumentException refusal(String word, String fault) {
    return new IllegalArgumentException('"' + word + "\" " + fault);
  }
}
