package dev.slipway.translate;

import dev.slipway.slurm.IndexSet;
import java.util.Locale;

/** The sizes past which a job is refused. */
public final class Limits {
  /** Slurm's own default for a script. */
  public static final int SCRIPT_BYTES = 4 << 20;

  /** Linux passes a program no longer argument or variable. */
  static final int WORD_BYTES = (128 << 10) - 1;

  /** Half of what Linux usually allows for arguments and environment together. */
  static final int ENVIRONMENT_BYTES = 1 << 20;

  static final int FILES_BYTES = 16 << 20;
  static final int ARRAY_ELEMENTS = IndexSet.MOST_ELEMENTS;

  private Limits() {}

  static void check(String what, long size, int limit, String unit) {
    if (size > limit) {
      throw new InvalidJob(
          String.format(Locale.ROOT, "%s is over the limit of %,d %s", what, limit, unit));
    }
  }
}
