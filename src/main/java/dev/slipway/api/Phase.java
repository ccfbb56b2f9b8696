package dev.slipway.api;

/** Where a job is in its life. */
public enum Phase {
  Pending,
  Queued,
  Running,
  Suspended,
  Succeeded,
  Failed;

  /** A final phase never changes. */
  public boolean isFinal() {
    return this == Succeeded || this == Failed;
  }
}
