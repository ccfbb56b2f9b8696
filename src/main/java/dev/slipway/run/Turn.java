package dev.slipway.run;

import static java.util.Objects.requireNonNullElse;

/**
 * Where a job stands in a kept allocation. The allocation's keeper writes it, in the job's records.
 *
 * @param state as Slurm would call it
 * @param restarts how often the job has gone back to waiting
 * @param keeperRestarts how often Slurm had requeued the allocation by then
 */
public record Turn(State state, int restarts, int keeperRestarts, int exitCode) {
  /** The record of the turn, and the one that holds the key of the allocation's run. */
  public static final String RECORD = "turn";

  public static final String ALLOCATION = "allocation";

  /** Of a job that the keeper has not come to. */
  public static final Turn NONE = new Turn(State.PENDING, 0, 0, 0);

  /** These are Slurm's words. */
  public enum State {
    PENDING,
    RUNNING,
    COMPLETED,
    FAILED,
    CANCELLED
  }

  /** The inverse of {@link #fields}. Anything else is {@link #NONE}. */
  public static Turn in(Fields fields) {
    for (State state : State.values()) {
      if (state.name().equals(fields.text("state"))) {
        return new Turn(
            state,
            requireNonNullElse(fields.number("restarts"), 0),
            requireNonNullElse(fields.number("keeperRestarts"), 0),
            requireNonNullElse(fields.number("exitCode"), 0));
      }
    }
    return NONE;
  }

  /** That of a job which the operator has marked as cancelled: it runs out, or never again. */
  public Turn cancelled() {
    return state == State.RUNNING ? this : new Turn(State.CANCELLED, restarts, keeperRestarts, 0);
  }

  public String fields() {
    return ("state=" + state + "\nrestarts=" + restarts)
        + ("\nkeeperRestarts=" + keeperRestarts + "\nexitCode=" + exitCode + "\n");
  }
}
