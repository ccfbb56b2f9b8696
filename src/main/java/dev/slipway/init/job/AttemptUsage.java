package dev.slipway.init.job;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.run.Fields;
import dev.slipway.run.UsageCounts;
import java.io.File;
import java.time.Instant;

/** Adds up what an attempt and those before it have used, from their ranks' records. */
final class AttemptUsage {
  private AttemptUsage() {}

  /**
   * An attempt that recorded its end has the total so far. One that lost its node has only what its
   * ranks last wrote.
   *
   * @param given the batch script's arguments
   */
  static UsageCounts total(File attempt, int number, Fields given, Instant now) {
    long gpus = allocatedGpus(given);
    UsageCounts total =
        ofOne(attempt, gpus, now.getEpochSecond())
            .plus(new UsageCounts(count(given, "scriptCpuMillis"), 0, 0));
    for (int i = number - 1; i >= 0; i--) {
      File earlier = AttemptFiles.sibling(attempt, i);
      UsageCounts recorded = UsageCounts.parse(AttemptFiles.read(earlier, "ended").text("usage"));
      if (recorded != null) {
        return total.plus(recorded);
      }
      total = total.plus(ofOne(earlier, gpus, 0));
    }
    return total;
  }

  /** Slurm tells a job its total only if it asked for one. Each request may start with a type. */
  static long allocatedGpus(Fields given) {
    long total = count(given, "gpus");
    long byTask = count(given, "gpusPerTask") * count(given, "tasks");
    return total > 0
        ? total
        : byTask > 0 ? byTask : count(given, "gpusOnNode") * count(given, "nodes");
  }

  /** It ran until the given second, or with 0 until a rank last wrote. */
  private static UsageCounts ofOne(File attempt, long gpus, long until) {
    UsageCounts sum = UsageCounts.NONE;
    long end = until;
    for (String name : requireNonNullElse(attempt.list(), new String[0])) {
      if (name.startsWith("rank-")) {
        Fields rank = AttemptFiles.read(attempt, name);
        sum = sum.plus(new UsageCounts(count(rank, "cpuMillis"), count(rank, "peakBytes"), 0));
        end = until > 0 ? until : Math.max(end, new File(attempt, name).lastModified() / 1000);
      }
    }
    Instant start = AttemptFiles.read(attempt, "started").time("time");
    long seconds = start == null ? 0 : Math.max(0, end - start.getEpochSecond());
    return sum.plus(new UsageCounts(0, 0, gpus * seconds));
  }

  /** The sum of a list such as {@code a100:2,v100:1}, or a plain number. Anything else is 0. */
  private static long count(Fields fields, String name) {
    long sum = 0;
    for (String item : requireNonNullElse(fields.text(name), "").split(",", -1)) {
      try {
        sum += Long.parseUnsignedLong(item.substring(item.lastIndexOf(':') + 1));
      } catch (NumberFormatException e) {
        return 0;
      }
    }
    return sum;
  }
}
