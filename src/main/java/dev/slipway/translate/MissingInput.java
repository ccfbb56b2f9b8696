package dev.slipway.translate;

/** A Secret, ConfigMap or key that a job needs is not there yet. */
public final class MissingInput extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MissingInput(String what) {
    super("Waiting for " + what + ".");
  }
}
