package dev.slipway.kubejob;

/** A Job that cannot run on Slurm as it is written. The message names the field. */
final class Unsupported extends RuntimeException {
  static final String REASON = "Unsupported";

  private static final long serialVersionUID = 1L;

  Unsupported(String field, String why) {
    super(field + ": " + why);
  }
}
