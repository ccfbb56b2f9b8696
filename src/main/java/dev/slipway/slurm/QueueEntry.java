package dev.slipway.slurm;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One row of squeue or sacct.
 *
 * @param jobId the id that sbatch printed: an array's or a heterogeneous job's own
 * @param indices the array elements that the row stands for, or null
 * @param state as Slurm spells it. Releases add states, so any stranger counts as running.
 * @param start the actual start or, while pending, the expected one
 * @param timeLimit as squeue prints it; like the partition, it is empty in a row of sacct
 * @param command the script's path, or the whole sbatch command line
 */
public record QueueEntry(
    String jobId,
    @Nullable String indices,
    String state,
    String reason,
    int exitCode,
    int restarts,
    @Nullable Instant start,
    @Nullable Instant end,
    String nodeList,
    String partition,
    String timeLimit,
    String command) {

  private static final Set<String> ENDED =
      Set.of(
          "COMPLETED",
          "FAILED",
          "CANCELLED",
          "TIMEOUT",
          "NODE_FAIL",
          "OUT_OF_MEMORY",
          "BOOT_FAIL",
          "DEADLINE",
          "PREEMPTED");
  private static final Set<String> WAITING =
      Set.of(
          "PENDING",
          "REQUEUED",
          "REQUEUE_HOLD",
          "REQUEUE_FED",
          "RESV_DEL_HOLD",
          "SPECIAL_EXIT",
          "EXPEDITING");

  /** Whether Slurm could have given a job this id. */
  public static boolean isJobId(String text) {
    return text.matches("[1-9][0-9]{0,9}") && Long.parseLong(text) < 0xfffffffeL;
  }

  public boolean ended() {
    return ENDED.contains(state);
  }

  public boolean lostItsNode() {
    return state.equals("NODE_FAIL");
  }

  public boolean waiting() {
    return WAITING.contains(state);
  }

  /** Has nodes, and Slurm has not begun to take them back. */
  public boolean running() {
    return !ended() && !waiting() && !state.equals("COMPLETING");
  }

  public boolean held() {
    return waiting()
        && (reason.toLowerCase(Locale.ROOT).contains("held") || state.endsWith("_HOLD"));
  }

  /** The {@link #targets()} of some rows. */
  public static List<String> targets(List<QueueEntry> rows, Predicate<QueueEntry> which) {
    return rows.stream().filter(which).flatMap(row -> row.targets().stream()).distinct().toList();
  }

  /** How scancel and scontrol name just this row's jobs. Neither takes a step in a range. */
  public List<String> targets() {
    return indices == null ? List.of(jobId) : targets(jobId, IndexSet.parse(indices));
  }

  /** The same for some elements of an array. */
  public static List<String> targets(String jobId, IndexSet elements) {
    return elements.plainLists().stream().map(list -> jobId + "_[" + list + "]").toList();
  }
}
