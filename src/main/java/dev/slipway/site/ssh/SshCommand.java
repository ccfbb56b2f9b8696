package dev.slipway.site.ssh;

import dev.slipway.site.Transport;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.channel.ClientChannelEvent;
import org.apache.sshd.client.session.ClientSession;
import org.jspecify.annotations.Nullable;

/** A command that runs in one channel. */
final class SshCommand implements Transport.Command {
  private static final Map<String, Integer> SIGNALS =
      Map.of("HUP", 1, "INT", 2, "QUIT", 3, "KILL", 9, "SEGV", 11, "PIPE", 13, "TERM", 15);

  private final ChannelExec channel;
  private final InputStream stdout;
  private final InputStream stderr;

  private SshCommand(ChannelExec channel) {
    this.channel = channel;
    this.stdout = new Output(channel.getInvertedOut());
    this.stderr = new Output(channel.getInvertedErr());
  }

  static SshCommand start(
      ClientSession session,
      String commandLine,
      Transport.@Nullable Terminal terminal,
      Duration limit)
      throws IOException {
    ChannelExec channel = session.createExecChannel(commandLine);
    if (terminal != null) {
      channel.setUsePty(true);
      channel.setPtyType(terminal.type());
      channel.setPtyColumns(terminal.columns());
      channel.setPtyLines(terminal.rows());
      channel.setPtyModes(Map.of());
    }
    try {
      channel.open().verify(limit);
    } catch (IOException e) {
      channel.close(false);
      throw e;
    }
    return new SshCommand(channel);
  }

  @Override
  public OutputStream stdin() {
    return channel.getInvertedIn();
  }

  @Override
  public InputStream stdout() {
    return stdout;
  }

  @Override
  public InputStream stderr() {
    return stderr;
  }

  @Override
  public boolean isAlive() {
    return channel.isOpen() && channel.getExitStatus() == null && channel.getExitSignal() == null;
  }

  @Override
  public void resize(int columns, int rows) throws IOException {
    channel.sendWindowChange(columns, rows);
  }

  @Override
  public int waitFor(Duration limit) throws IOException {
    Set<ClientChannelEvent> events =
        channel.waitFor(
            EnumSet.of(
                ClientChannelEvent.EXIT_STATUS,
                ClientChannelEvent.EXIT_SIGNAL,
                ClientChannelEvent.CLOSED),
            Math.max(1, limit.toMillis())); // The library takes 0 for no limit.
    if (channel.getExitStatus() != null) {
      return channel.getExitStatus();
    }
    if (channel.getExitSignal() != null) {
      return 128 + SIGNALS.getOrDefault(channel.getExitSignal(), 127);
    }
    throw new IOException(
        events.contains(ClientChannelEvent.CLOSED)
            ? "the connection to the login node dropped before the command ended"
            : "a command on the login node did not end within " + limit.toSeconds() + " s");
  }

  @Override
  public void close() {
    // Wakes a write that waits for room, whose stream could not be closed otherwise.
    try {
      channel.getRemoteWindow().close();
    } catch (IOException e) {
      channel.close(true);
    }
    channel.close(false);
  }

  /** The library's streams throw when they are read again after their end; ordinary ones do not. */
  private static final class Output extends FilterInputStream {
    private boolean ended;

    Output(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      return ended ? -1 : noteEnd(in.read());
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return ended ? -1 : length == 0 ? 0 : noteEnd(in.read(into, offset, length));
    }

    @Override
    public int available() throws IOException {
      return Math.max(0, in.available());
    }

    /** The command closes the stream. Data for one closed earlier would end the connection. */
    @Override
    public void close() {}

    private int noteEnd(int result) {
      ended = result < 0;
      return result;
    }
  }
}
