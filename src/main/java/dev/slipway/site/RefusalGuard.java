package dev.slipway.site;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Never offers credentials again once they were refused, since repeated failures lock accounts. */
public final class RefusalGuard implements Transport {
  private final Transport transport;
  private volatile @Nullable LoginException refusal;

  private interface Dial<T, E extends IOException> {
    T run() throws E;
  }

  public RefusalGuard(Transport transport) {
    this.transport = transport;
  }

  /** What the host said, if the credentials stand refused. */
  public @Nullable String refusal() {
    LoginException known = refusal;
    return known == null ? null : known.getMessage();
  }

  /** Takes over a refusal that another process of the operator met. */
  public void refuse(String message) {
    refusal = new LoginException(LoginException.Kind.REFUSED, message, null);
  }

  /** Allows one more try. */
  public void forgive() {
    if (refusal != null) {
      transport.reset();
      refusal = null;
    }
  }

  @Override
  public Command start(String commandLine) throws LoginException {
    return guarded(() -> transport.start(commandLine));
  }

  @Override
  public Command start(String commandLine, Terminal terminal) throws IOException {
    return guarded(() -> transport.start(commandLine, terminal));
  }

  @Override
  public void connect() throws LoginException {
    guarded(
        () -> {
          transport.connect();
          return true;
        });
  }

  @Override
  public void reset() {
    transport.reset();
  }

  @Override
  public void close() {
    transport.close();
  }

  private <T, E extends IOException> T guarded(Dial<T, E> dial) throws E, LoginException {
    LoginException known = refusal;
    if (known != null) {
      throw known;
    }
    try {
      return dial.run();
    } catch (IOException e) {
      if (e instanceof LoginException login && login.kind() == LoginException.Kind.REFUSED) {
        refusal = login;
      }
      throw e;
    }
  }
}
