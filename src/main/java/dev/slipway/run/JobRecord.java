package dev.slipway.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.Cause;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.SbatchAnswer;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job's directory says about the run.
 *
 * @param present whether the directory is there at all
 * @param deleted whether an object that had this run id was deleted, which spends the id
 * @param secrets whether there are files that must be removed when the run ends
 * @param suspended whether Slipway has asked Slurm to hold the job and not yet released it
 * @param claim the latest submission claim
 * @param start the holder of the start claim: a Slurm job id, or {@link #NOBODY}
 * @param attempt the latest attempt; of an array, that of the first element to fail, or else any
 * @param indices an array's indices
 * @param results the exit code of each array element that has ended for good
 * @param verdict the outcome that the operator has already reached
 * @param flaw why the records cannot be gone by, if they cannot
 * @param usage of the attempts that have ended; null where the records at hand do not say
 * @param earlier the few attempts before {@code attempt}, oldest first; none of an array
 * @param unhandled rank and handled, if a task has no handler for the checkpoint signal
 * @param source the digest or commit of the source, once the run has its copy
 * @param failedAttempts how many, over all elements, have recorded a cause that is counted
 * @param specDigest of the spec that the run was staged from, where that is recorded
 * @param imageDigest what the image's tag stood for, once the job has asked
 * @param packed null unless it is a packed array, whose indices and results are its allocations'
 * @param kept null unless it runs in a kept allocation
 */
public record JobRecord(
    boolean present,
    boolean deleted,
    boolean secrets,
    boolean suspended,
    @Nullable Claim claim,
    @Nullable String start,
    @Nullable Attempt attempt,
    @Nullable String indices,
    Map<Integer, Integer> results,
    @Nullable Fields verdict,
    JobOptions options,
    @Nullable Flaw flaw,
    @Nullable UsageCounts usage,
    @Nullable String source,
    int failedAttempts,
    List<Attempt> earlier,
    @Nullable Fields unhandled,
    @Nullable String specDigest,
    @Nullable String imageDigest,
    @Nullable Packed packed,
    @Nullable Kept kept) {

  /** Holds the start claim of a run that was stopped before it began. */
  public static final String NOBODY = "none";

  /** The Slurm job that won the right to run the workload, if one has. */
  public @Nullable String winner() {
    return NOBODY.equals(start) ? null : start;
  }

  /** Whether there are tasks to take a signal; of an array, whether there may be. */
  public boolean hasTasks() {
    return indices != null || (attempt != null && !attempt.over() && attempt.coordinator() != null);
  }

  /** Whether the batch script has begun, and has not recorded that it is done. */
  public boolean seemsToRun() {
    return attempt != null && attempt.holdsAllocation();
  }

  /** Whether it is an array with a result for each element. */
  public boolean everyElementHasEnded() {
    return indices != null && IndexSet.parse(indices).stream().allMatch(results::containsKey);
  }

  /** Whether the records alone show that nothing of the run is left to do. */
  public boolean ended() {
    return verdict != null
        || (indices == null ? attempt != null && attempt.conclusive() : everyElementHasEnded());
  }

  /** Whether Slurm may have a job for this run. */
  public boolean mayBeInSlurm() {
    return winner() != null
        || flaw != null
        || (claim != null && (claim.contested() || claim.answer().mayHaveLanded()));
  }

  /**
   * What a packed array's allocations have said of its elements.
   *
   * @param tally null if it cannot be read for now
   * @param fields failedAttempts; attempt, the highest that took elements; and of an element that
   *     has failed: index, node, cause, exitCode, and tail in base 64
   */
  public record Packed(@Nullable Tally tally, Fields fields) {
    /** The last lines of that element's output. */
    public @Nullable String tail() {
      String encoded = requireNonNullElse(fields.text("tail"), "");
      return encoded.matches("[A-Za-z0-9+/]+={0,2}") && encoded.length() % 4 == 0
          ? new String(Base64.getDecoder().decode(encoded), UTF_8).strip()
          : null;
    }
  }

  /**
   * A job's place in a kept allocation.
   *
   * @param allocation the key of the run that keeps it
   */
  public record Kept(String allocation, Turn turn) {}

  /** What keeps a run's records from being understood. */
  public sealed interface Flaw {
    /** This record is not as Slipway writes it. */
    record Damaged(String record) implements Flaw {}

    /** A later release wrote them. */
    record NewerFormat(int format) implements Flaw {}
  }

  /**
   * The right to call sbatch once, and what came of it.
   *
   * @param time by the login node's clock
   * @param contested whether an earlier claim may have led to a job too
   * @param returned whether its job began no task, and gave the start claim back
   */
  public record Claim(
      int number, Instant time, SbatchAnswer answer, boolean contested, boolean returned) {}

  /**
   * One run of the workload.
   *
   * @param number Slurm's restart count, plus the restarts in place up to this one
   * @param started node, nodeList, time, stdout, stderr, workdir, output
   * @param ended cause, and once the tasks are gone: time, exitCode, final, rank, node, message
   * @param index the element's, in an array
   */
  public record Attempt(
      int number,
      Fields started,
      Fields ended,
      @Nullable String coordinator,
      @Nullable String tail,
      @Nullable Integer index) {

    /** Null if it has recorded none. */
    public @Nullable Cause cause() {
      return Cause.named(ended.text("cause"));
    }

    public boolean over() {
      return ended.text("time") != null;
    }

    /** How often Slurm had requeued the job by then. */
    public int slurmRestarts() {
      return requireNonNullElse(started.number("slurmRestarts"), number);
    }

    /** Whether the batch script is still at work on it, or on a next one in the same allocation. */
    public boolean holdsAllocation() {
      return !over() || ended.text("inPlace") != null;
    }

    /** Whether this is the run's outcome, whatever Slurm goes on to say. */
    public boolean conclusive() {
      return ended.text("final") != null;
    }
  }
}
