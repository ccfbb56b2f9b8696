package dev.slipway.site;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A command was not started, because there is no working login. */
public final class LoginException extends IOException {
  private static final long serialVersionUID = 1L;

  /** What went wrong, which decides whether to try again. */
  public enum Kind {
    /** No host answered. Worth retrying. */
    UNREACHABLE,
    /** A host's key is not the pinned one. No credential was offered to it. */
    HOST_KEY,
    /** The credentials were turned down or cannot be read. Retrying locks accounts. */
    REFUSED,
    /** The site's own gate cannot serve this operator. */
    GATE
  }

  private final Kind kind;

  public LoginException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
