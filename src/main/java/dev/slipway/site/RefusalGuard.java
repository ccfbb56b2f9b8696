package dev.slipway.site;

import org.jspecify.annotations.Nullable;

/** Never offers credentials again once they were refused, since repeated failures lock accounts. */
final class RefusalGuard implements Transport {
  private final Transport transport;
  private @Nullable LoginException refusal;

  RefusalGuard(Transport transport) {
    this.transport = transport;
  }

  @Override
  public synchronized Command start(String commandLine) throws LoginException {
    if (refusal != null) {
      throw refusal;
    }
    try {
      return transport.start(commandLine);
    } catch (LoginException e) {
      if (e.kind() == LoginException.Kind.REFUSED) {
        refusal = e;
      }
      throw e;
    }
  }

  @Override
  public void reset() {
    transport.reset();
  }

  @Override
  public void close() {
    transport.close();
  }
}
