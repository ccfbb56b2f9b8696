package dev.slipway.run;

import org.jspecify.annotations.Nullable;

/**
 * What some tasks have used. As text it is three numbers with dots between, which can be a file's
 * name.
 *
 * @param cpuMillis 0 if it could not be counted
 * @param peakBytes of the task that needed most; 0 if it could not be counted
 */
public record UsageCounts(long cpuMillis, long peakBytes, long gpuSeconds) {
  public static final UsageCounts NONE = new UsageCounts(0, 0, 0);

  /** Null for anything but what {@link #toString} gives. */
  public static @Nullable UsageCounts parse(@Nullable String text) {
    if (text == null || !text.matches("[0-9]{1,18}(\\.[0-9]{1,18}){2}")) {
      return null;
    }
    String[] parts = text.split("\\.", -1);
    return new UsageCounts(
        Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
  }

  public UsageCounts plus(UsageCounts other) {
    return new UsageCounts(
        cpuMillis + other.cpuMillis,
        Math.max(peakBytes, other.peakBytes),
        gpuSeconds + other.gpuSeconds);
  }

  @Override
  public String toString() {
    return cpuMillis + "." + peakBytes + "." + gpuSeconds;
  }
}
