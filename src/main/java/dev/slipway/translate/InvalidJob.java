package dev.slipway.translate;

import java.util.function.Supplier;

/** A job that can never be submitted as it is. The message names the field. */
public final class InvalidJob extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InvalidJob(String message) {
    super(message);
  }

  /** Blames a field for whatever a parser refuses. */
  static <T> T in(String field, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException e) {
      throw new InvalidJob(field + ": " + e.getMessage());
    }
  }
}
