package dev.slipway.run.pack;

import dev.slipway.attempt.Cause;
import java.util.List;

/** A line of a packed array's ledger. Its text is the inverse of {@link #parse}. */
public sealed interface Entry {
  /** The first line of a journal, without which nothing is known of its worker. */
  record Open(String node) implements Entry {
    @Override
    public String toString() {
      return "open " + node;
    }
  }

  /** In a claim: these are the worker's to run, and nobody else's. */
  record Take(WorkerName worker, IndexList elements) implements Entry {
    @Override
    public String toString() {
      return "take " + worker + " " + elements;
    }
  }

  /** In a claim: a user has cancelled these. */
  record Cancel(IndexList elements) implements Entry {
    @Override
    public String toString() {
      return "cancel " + elements;
    }
  }

  /** In a claim: the worker is gone, and the lines that follow settle all that it had. */
  record Close(WorkerName worker, long longestMillis) implements Entry {
    @Override
    public String toString() {
      return "close " + worker + " " + longestMillis;
    }
  }

  /** In a claim: any worker may take these again. */
  record Free(Tries tries, IndexList elements) implements Entry {
    @Override
    public String toString() {
      return "free " + tries + " " + elements;
    }
  }

  /** In a journal: these may run from now on, and their output comes after this offset. */
  record Begin(long logOffset, IndexList elements) implements Entry {
    @Override
    public String toString() {
      return "begin " + logOffset + " " + elements;
    }
  }

  /** In a journal: these have not run after all. */
  record Withdraw(IndexList elements) implements Entry {
    @Override
    public String toString() {
      return "withdraw " + elements;
    }
  }

  /**
   * In either: an attempt of each of these is over.
   *
   * @param logOffset their output lies before it; -1 if that is not known
   */
  record End(long logOffset, ElementEnd how, IndexList elements) implements Entry {
    @Override
    public String toString() {
      return "end " + logOffset + " " + how + " " + elements;
    }
  }

  /** In a journal: the worker begins no more, and knows that what is still open is running. */
  record Stop(long longestMillis) implements Entry {
    @Override
    public String toString() {
      return "stop " + longestMillis;
    }
  }

  /** Throws IllegalArgumentException for anything else. */
  static Entry parse(String line) {
    String[] words = line.split(" ", -1);
    return switch (words[0] + " " + words.length) {
      case "open 2" -> new Open(words[1]);
      case "take 3" -> new Take(WorkerName.parse(words[1]), IndexList.parse(words[2]));
      case "cancel 2" -> new Cancel(IndexList.parse(words[1]));
      case "close 3" -> new Close(WorkerName.parse(words[1]), Long.parseLong(words[2]));
      case "free 4" -> new Free(tries(words, 1), IndexList.parse(words[3]));
      case "begin 3" -> new Begin(Long.parseLong(words[1]), IndexList.parse(words[2]));
      case "withdraw 2" -> new Withdraw(IndexList.parse(words[1]));
      case "end 8" ->
          new End(
              Long.parseLong(words[1]),
              new ElementEnd(
                  Cause.valueOf(words[2]),
                  words[3].equals("-") ? null : Integer.valueOf(words[3]),
                  tries(words, 4),
                  words[6].equals("final")),
              IndexList.parse(words[7]));
      case "stop 2" -> new Stop(Long.parseLong(words[1]));
      default -> throw new IllegalArgumentException("a line is not as Slipway writes it");
    };
  }

  static String lines(List<Entry> entries) {
    StringBuilder lines = new StringBuilder();
    for (Entry entry : entries) {
      lines.append(entry).append('\n');
    }
    return lines.toString();
  }

  private static Tries tries(String[] words, int at) {
    return new Tries(Integer.parseInt(words[at]), Integer.parseInt(words[at + 1]));
  }
}
