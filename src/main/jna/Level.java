package dev.slipway.quiet;

/** The levels that JNA names. See {@link Logger}. */
public final class Level {
  public static final Level FINE = new Level();
  public static final Level FINER = FINE;
  public static final Level INFO = FINE;
  public static final Level WARNING = FINE;
  public static final Level SEVERE = FINE;

  private Level() {}
}
