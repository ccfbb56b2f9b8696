package dev.slipway.site.ssh;

import dev.slipway.site.LoginException;
import dev.slipway.site.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.sshd.client.session.ClientSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** A connection that a person has opened. Once it has ended, only she can open another. */
public final class HeldSession implements AutoCloseable {
  /** sshd gives a person two minutes. */
  private static final SshTimeouts TIMEOUTS =
      new SshTimeouts(
          SshTimeouts.USUAL.connect(), Duration.ofMinutes(2), SshTimeouts.USUAL.keepAlive());

  private final Dialer dialer;
  private final ClientSession session;

  /** The login's own key is not used. */
  public HeldSession(SshLogin login, Person person) throws LoginException {
    dialer = new Dialer(login, new Interview(person), TIMEOUTS);
    try {
      session = dialer.connect();
    } catch (LoginException e) {
      dialer.close();
      throw e;
    }
  }

  public boolean isOpen() {
    return session.isOpen();
  }

  /** Resetting or closing it ends its own commands, and leaves the session. */
  public Transport transport() {
    Set<Transport.Command> commands = ConcurrentHashMap.newKeySet();
    return new Transport() {
      @Override
      public Command start(String commandLine) throws LoginException {
        return open(commands, commandLine, null);
      }

      @Override
      public Command start(String commandLine, Terminal terminal) throws LoginException {
        return open(commands, commandLine, terminal);
      }

      @Override
      public void reset() {
        commands.forEach(Command::close);
      }

      @Override
      public void close() {
        reset();
      }
    };
  }

  @Override
  public void close() {
    dialer.close();
  }

  private Transport.Command open(
      Set<Transport.Command> commands, String commandLine, Transport.@Nullable Terminal terminal)
      throws LoginException {
    commands.removeIf(command -> !command.isAlive());
    try {
      Transport.Command command =
          SshCommand.start(session, commandLine, terminal, TIMEOUTS.connect());
      commands.add(command);
      return command;
    } catch (IOException | IllegalStateException e) {
      throw new LoginException(
          LoginException.Kind.UNREACHABLE, "the session opens no channel: " + e.getMessage(), e);
    }
  }
}
