package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.api.JobArray;
import dev.slipway.slurm.IndexSet;
import java.util.List;
import java.util.Locale;

/** The sizes past which a job is refused. */
public final class Limits {
  /** Slurm's own default for a script. */
  public static final int SCRIPT_BYTES = 4 << 20;

  /** Linux passes a program no longer argument or variable. */
  static final int WORD_BYTES = (128 << 10) - 1;

  /** Half of what Linux usually allows for arguments and environment together. */
  static final int ENVIRONMENT_BYTES = 1 << 20;

  /** What Linux usually allows for the two, less room for a login's environment. */
  private static final int ARGUMENTS_BYTES = (2 << 20) - (128 << 10);

  /** Linux counts a pointer and a NUL for each argument. */
  private static final int ARGUMENT_OVERHEAD = Long.BYTES + 1;

  /** The values travel in the batch script, where quoting can make them four times as long. */
  static final int MATRIX_BYTES = 512 << 10;

  static final int FILES_BYTES = 16 << 20;

  private Limits() {}

  static int elementsOf(JobArray array) {
    return array.packing() == null ? IndexSet.MOST_ELEMENTS : IndexSet.MOST_PACKED;
  }

  /** Refuses words that exec could not pass to a program. */
  static void checkArguments(String where, List<String> words) {
    long total = 0;
    for (String word : words) {
      if (word.indexOf('\0') >= 0) {
        throw new InvalidJob(
            where + ": an argument holds a NUL character, which cannot be passed to a program");
      }
      int bytes = word.getBytes(UTF_8).length;
      check(where + ": an argument", bytes, WORD_BYTES, "bytes");
      total += bytes + ARGUMENT_OVERHEAD;
    }
    check(where + ": the command line", total, ARGUMENTS_BYTES, "bytes");
  }

  static void check(String what, long size, int limit, String unit) {
    if (size > limit) {
      throw new InvalidJob(
          String.format(Locale.ROOT, "%s is over the limit of %,d %s", what, limit, unit));
    }
  }
}
