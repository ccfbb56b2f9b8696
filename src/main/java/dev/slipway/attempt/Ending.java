package dev.slipway.attempt;

import dev.slipway.attempt.TaskReports.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an attempt ended, as its record will say. */
public record Ending(
    String attempt,
    Cause cause,
    @Nullable Integer exitCode,
    Failure failure,
    @Nullable String diskError,
    List<String> moreFields) {
  private static final int SIGKILLED = 137;

  /** Leaves room for the other fields in the space that a record has reserved. */
  private static final int LONGEST_MESSAGE = 1500;

  Ending(
      String attempt,
      Cause cause,
      @Nullable Integer exitCode,
      Failure failure,
      @Nullable String diskError) {
    this(attempt, cause, exitCode, failure, diskError, List.of());
  }

  /** With one more field in its record, unless the value is null. */
  Ending with(String name, @Nullable String value) {
    List<String> more = new ArrayList<>(moreFields);
    add(more, name, value);
    return new Ending(attempt, cause, exitCode, failure, diskError, more);
  }

  static Ending of(AttemptHistory.Entry entry) {
    return new Ending(entry.name(), entry.cause(), entry.exitCode(), Failure.UNKNOWN, null);
  }

  /** Slurm's dependencies go by the batch script's exit code, so only success may be 0. */
  public int batchCode() {
    return cause == Cause.Succeeded ? 0 : exitCode == null || exitCode == 0 ? 1 : exitCode;
  }

  Next exit() {
    return new Next.Exit(batchCode());
  }

  /** Records an end that another attempt may follow, or that only Slurm can explain. */
  Effect leaveOpen() {
    return new Effect.End(this, false);
  }

  /**
   * Records the end of the run. SIGKILL may be the out-of-memory killer's, and only Slurm knows
   * that, so the outcome is then left open. An array's elements are too many to ask about.
   */
  Effect conclude(AttemptHistory history) {
    return cause == Cause.Error && batchCode() == SIGKILLED && !history.isArray()
        ? leaveOpen()
        : new Effect.End(this, true);
  }

  /** The lines of its record. */
  public List<String> fields() {
    List<String> fields = new ArrayList<>(moreFields);
    add(fields, "rank", failure.rank());
    add(fields, "node", failure.node());
    add(fields, "log", failure.log());
    add(fields, "message", message());
    add(fields, "cause", cause);
    add(fields, "exitCode", exitCode);
    return fields;
  }

  private @Nullable String message() {
    String own = failure.message();
    if (own != null && own.length() > LONGEST_MESSAGE) {
      own = own.substring(0, LONGEST_MESSAGE);
    }
    return diskError == null
        ? own
        : (own == null ? "exit code " + exitCode : own) + "; " + diskError;
  }

  private static void add(List<String> fields, String name, @Nullable Object value) {
    if (value != null) {
      fields.add(name + "=" + value.toString().replace('\n', ' '));
    }
  }
}
