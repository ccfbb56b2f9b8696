package dev.slipway.slurm;

import java.util.ArrayList;
import java.util.List;

/** Splits what follows {@code #SBATCH} into words by sbatch's rules, which are not a shell's. */
final class DirectiveWords {
  private DirectiveWords() {}

  static List<String> of(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean inWord = false;
    char quote = 0;
    int next = 0;
    while (next < text.length()) {
      char c = text.charAt(next++);
      if (c == '\\') {
        // Unlike a shell's, this backslash works inside single quotes too.
        if (next < text.length()) {
          word.append(text.charAt(next++));
          inWord = true;
        }
      } else if (quote != 0) {
        if (c == quote) {
          quote = 0;
        } else {
          word.append(c);
        }
      } else if (c == '"' || c == '\'') {
        quote = c;
        inWord = true;
      } else if (c == '#') {
        break;
      } else if (" \t\r\f\013".indexOf(c) < 0) {
        word.append(c);
        inWord = true;
      } else if (inWord) {
        words.add(word.toString());
        word.setLength(0);
        inWord = false;
      }
    }
    if (quote != 0) {
      throw new IllegalArgumentException(
          "the quote " + quote + " in \"" + text.strip() + "\" is never closed: close it");
    }
    if (inWord) {
      words.add(word.toString());
    }
    // sbatch takes an empty word, such as "", for the end of the line.
    return words.stream().takeWhile(w -> !w.isEmpty()).toList();
  }
}
