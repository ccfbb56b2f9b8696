package dev.slipway.site.ssh;

import dev.slipway.site.LoginException;
import dev.slipway.site.LoginException.Kind;
import dev.slipway.site.Transport;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Runs commands as channels of one SSH connection, which is made when it is first needed. */
public final class SshTransport implements Transport {
  /** For so long after a failure, callers get that failure and do not dial. */
  private static final Duration LULL = Duration.ofSeconds(1);

  private final SshLogin login;
  private final SshTimeouts timeouts;
  private final AtomicReference<@Nullable ClientSession> current = new AtomicReference<>();
  private volatile @Nullable Dialer dialer;
  private volatile @Nullable LoginException lastFailure;
  private volatile long failedAt;
  private volatile boolean closed;

  public SshTransport(SshLogin login) {
    this(login, SshTimeouts.USUAL);
  }

  public SshTransport(SshLogin login, SshTimeouts timeouts) {
    this.login = login;
    this.timeouts = timeouts;
  }

  @Override
  public Command start(String commandLine) throws LoginException {
    return open(commandLine, null);
  }

  @Override
  public Command start(String commandLine, Terminal terminal) throws LoginException {
    return open(commandLine, terminal);
  }

  @Override
  public void connect() throws LoginException {
    session();
  }

  private Command open(String commandLine, @Nullable Terminal terminal) throws LoginException {
    // A connection may have died unnoticed. Nothing runs before its channel opens, so try anew.
    for (int attempt = 1; ; attempt++) {
      ClientSession session = session();
      try {
        return SshCommand.start(session, commandLine, terminal, timeouts.connect());
      } catch (IOException | IllegalStateException e) {
        if (e.getCause() instanceof SshChannelOpenException) {
          throw new LoginException(
              Kind.UNREACHABLE, login + " allows no more sessions on the connection", e);
        }
        if (Thread.currentThread().isInterrupted() || e instanceof InterruptedIOException) {
          throw new LoginException(Kind.UNREACHABLE, "interrupted while reaching " + login, e);
        }
        session.close(true);
        if (attempt == 2) {
          throw new LoginException(
              Kind.UNREACHABLE, login + " opens no session: " + e.getMessage(), e);
        }
      }
    }
  }

  @Override
  public void reset() {
    lastFailure = null;
    ClientSession session = current.getAndSet(null);
    if (session != null) {
      session.close(true);
    }
  }

  @Override
  public void close() {
    closed = true;
    reset();
    Dialer started = dialer;
    if (started != null) {
      started.close();
    }
  }

  /**
   * Callers share a failure, or each would dial in turn; and a refusal counts against the account.
   */
  private ClientSession session() throws LoginException {
    synchronized (current) {
      ClientSession session = current.get();
      if (session != null && session.isOpen()) {
        return session;
      }
      LoginException failure = lastFailure;
      if (failure != null && System.nanoTime() - failedAt < LULL.toNanos()) {
        throw new LoginException(failure.kind(), String.valueOf(failure.getMessage()), failure);
      }
      try {
        session = dialer().connect();
        current.set(session);
        return session;
      } catch (LoginException e) {
        failedAt = System.nanoTime();
        lastFailure = e;
        throw e;
      }
    }
  }

  private Dialer dialer() throws LoginException {
    Dialer started = dialer;
    if (started == null) {
      started = new Dialer(login, Credentials.of(login), timeouts);
      dialer = started;
    }
    if (closed) {
      started.close();
      throw new LoginException(Kind.UNREACHABLE, "the login " + login + " has been closed", null);
    }
    return started;
  }
}
