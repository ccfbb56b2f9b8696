package dev.slipway.run;

import dev.slipway.slurm.IndexSet;

/** An array's elements by state. */
public record ElementStates(
    IndexSet succeeded, IndexSet failed, IndexSet running, IndexSet pending) {
  /** Those of a job that is over: whatever has not succeeded has failed. */
  public ElementStates closed() {
    return new ElementStates(
        succeeded, failed.plus(running).plus(pending), IndexSet.EMPTY, IndexSet.EMPTY);
  }

  public boolean done() {
    return running.isEmpty() && pending.isEmpty();
  }

  /** With each list cut to so many characters. */
  public Tally tally(int longest) {
    return new Tally(
        Tally.Part.of(succeeded, longest),
        Tally.Part.of(failed, longest),
        Tally.Part.of(running, longest),
        Tally.Part.of(pending, longest));
  }
}
