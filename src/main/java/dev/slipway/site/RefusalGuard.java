package dev.slipway.site;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Never offers credentials again once they were refused, since repeated failures lock accounts. */
final class RefusalGuard implements Transport {
  private final Transport transport;
  private @Nullable LoginException refusal;

  RefusalGuard(Transport transport) {
    this.transport = transport;
  }

  @Override
  public synchronized Command start(String commandLine) throws LoginException {
    refuseAgain();
    try {
      return transport.start(commandLine);
    } catch (LoginException e) {
      throw remembered(e);
    }
  }

  @Override
  public synchronized Command start(String commandLine, Terminal terminal) throws IOException {
    refuseAgain();
    try {
      return transport.start(commandLine, terminal);
    } catch (LoginException e) {
      throw remembered(e);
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

  private void refuseAgain() throws LoginException {
    if (refusal != null) {
      throw refusal;
    }
  }

  private LoginException remembered(LoginException failure) {
    if (failure.kind() == LoginException.Kind.REFUSED) {
      refusal = failure;
    }
    return failure;
  }
}
