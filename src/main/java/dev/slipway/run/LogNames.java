package dev.slipway.run;

import org.jspecify.annotations.Nullable;

/** What a run's logs are called, in the folder {@code logs} of its directory. */
public final class LogNames {
  public static final String SERVICE = "service.log";

  /** The job's own log. Its group is the index. */
  public static final String OF_SLURM = "slurm(?:-([0-9]{1,9}))?\\.log";

  /** A task's or the service's. Its groups are the index, the attempt, the rank and the role. */
  public static final String OF_OUTPUT =
      "(?:index-([0-9]{1,9})/)?attempt-([0-9]{1,9})/(?:service|rank-([0-9]{1,9})(?:\\.([^/]+))?)\\.log";

  /** A worker's. Its groups are the allocation, the attempt and the rank. */
  public static final String OF_WORKER =
      "allocation-([0-9]{1,9})/attempt-([0-9]{1,9})/rank-([0-9]{1,9})\\.log";

  /** Any of those, as find's posix-extended spells it. */
  public static final String ANY_FOR_FIND =
      ("(" + OF_SLURM + "|" + OF_OUTPUT + "|" + OF_WORKER + ")").replace("(?:", "(");

  private LogNames() {}

  /** What Slurm and the job's program write to. The index may be a pattern of Slurm's. */
  public static String ofSlurm(@Nullable String index) {
    return index == null ? "slurm.log" : "slurm-" + index + ".log";
  }

  /** The folder of an attempt's tasks. */
  public static String ofAttempt(@Nullable String index, int attempt) {
    return (index == null ? "" : "index-" + index + "/") + "attempt-" + attempt;
  }

  /** The folder of the workers of a packed array's allocation. */
  public static String ofAllocation(int allocation, int attempt) {
    return "allocation-" + allocation + "/" + ofAttempt(null, attempt);
  }

  public static String ofTask(int rank, @Nullable String role) {
    return "rank-" + rank + (role == null ? "" : "." + role) + ".log";
  }
}
