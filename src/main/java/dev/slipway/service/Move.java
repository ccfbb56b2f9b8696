package dev.slipway.service;

/** One write that a service calls for. */
public sealed interface Move {
  /** The number is in the job's name, so a move that is repeated makes no second job. */
  record Submit(int number, String revision) implements Move {}

  record NoteReady(String job) implements Move {}

  record Drain(String job) implements Move {}

  record Cancel(String job) implements Move {}

  /** Deletes a job that ended long ago. */
  record Forget(String job) implements Move {}
}
