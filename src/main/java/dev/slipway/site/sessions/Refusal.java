package dev.slipway.site.sessions;

import java.io.IOException;
import java.util.Locale;

/** A request that the cluster's side understood and turned down. */
public final class Refusal extends IOException {
  private static final long serialVersionUID = 1L;

  /** Why. The gate uses the same words, in lower case. */
  public enum Kind {
    MISSING,
    FORBIDDEN,
    /** The job is in no state for it. */
    CONFLICT,
    /** The login has its share of streams already. */
    BUSY
  }

  private final Kind kind;

  Refusal(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  /** Throws unless the gate's answer is "ok". */
  static void check(String answer) throws IOException {
    for (Kind kind : Kind.values()) {
      String word = kind.name().toLowerCase(Locale.ROOT) + " ";
      if (answer.startsWith(word)) {
        throw new Refusal(kind, answer.substring(word.length()));
      }
    }
    if (!answer.equals("ok")) {
      throw new IOException("the login node answered: " + answer);
    }
  }
}
