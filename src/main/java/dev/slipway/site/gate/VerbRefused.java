package dev.slipway.site.gate;

import java.io.IOException;

/** A request was not sent, because the site's gate would not take it. The channel is still good. */
public final class VerbRefused extends IOException {
  private static final long serialVersionUID = 1L;

  VerbRefused(String message) {
    super(message);
  }
}
