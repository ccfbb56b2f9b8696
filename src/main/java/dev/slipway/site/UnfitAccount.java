package dev.slipway.site;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import java.io.IOException;

/** The login works, but the account cannot take new jobs. */
public final class UnfitAccount extends IOException {
  private static final long serialVersionUID = 1L;
  private final Reason reason;

  public UnfitAccount(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public BlockingCondition blocker() {
    return BlockingCondition.waiting(reason, String.valueOf(getMessage()));
  }
}
