package dev.slipway.init.job;

/** What Slurm has said to a question or a request. No answer is not "no". */
public sealed interface SlurmAnswer<T> {
  /** It is so, or has been done. */
  record Yes<T>(T value) implements SlurmAnswer<T> {}

  /** It is not so, or has been refused, in these words. */
  record No<T>(String why) implements SlurmAnswer<T> {}

  /**
   * Slurm has not said. A request may have been carried out all the same.
   *
   * @param passing whether the controller is only away or slow, so that it will answer in the end
   */
  record Unknown<T>(String why, boolean passing) implements SlurmAnswer<T> {}
}
