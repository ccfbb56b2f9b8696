package dev.slipway.cli.kube;

import org.jspecify.annotations.Nullable;

/** Ends a command with one line on standard error, and exit code 1. */
public final class PluginException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int httpStatus;

  public PluginException(String message) {
    this(message, null);
  }

  public PluginException(String message, @Nullable Throwable cause) {
    super(message, cause);
    this.httpStatus = 0;
  }

  PluginException(int httpStatus, String message) {
    super(message);
    this.httpStatus = httpStatus;
  }

  /** The status with which the server refused, or 0 if this is not the server's refusal. */
  public int httpStatus() {
    return httpStatus;
  }
}
