package dev.slipway.run.pack;

/**
 * The attempts that an element has had.
 *
 * @param counted those among them that count against {@code restart.limit}
 */
public record Tries(int attempts, int counted) {
  public static final Tries NONE = new Tries(0, 0);

  @Override
  public String toString() {
    return attempts + " " + counted;
  }
}
