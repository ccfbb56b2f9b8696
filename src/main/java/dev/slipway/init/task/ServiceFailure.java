package dev.slipway.init.task;

import static java.util.Objects.requireNonNull;

import dev.slipway.init.input.InitFailure;

/** The coordinator service never became ready. */
public final class ServiceFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int exitCode;

  /** The {@code exitCode} is the service's own, or 0 if it has none that tells of failure. */
  ServiceFailure(String message, int exitCode) {
    super(message);
    this.exitCode = exitCode == 0 ? InitFailure.EXIT_CODE : exitCode;
  }

  public int exitCode() {
    return exitCode;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
