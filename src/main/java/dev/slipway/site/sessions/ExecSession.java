package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.site.gate.GateChannel;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** A command that runs for a user. Closing it ends the command, and never the job. */
public final class ExecSession implements Closeable {
  private static final int MOST_OUTPUT = 16 << 20;

  private final GateChannel channel;
  private final boolean counted;
  private final Closeable place;

  ExecSession(GateChannel channel, boolean counted, Closeable place) {
    this.channel = channel;
    this.counted = counted;
    this.place = place;
  }

  public InputStream stdout() {
    return channel.stdout();
  }

  public InputStream stderr() {
    return channel.stderr();
  }

  public OutputStream stdin() {
    return channel.stdin();
  }

  /** Passes input on; no bytes mean its end. Where it is counted, {@code feed} reads it. */
  public void input(byte[] bytes) {
    try {
      OutputStream stdin = channel.stdin();
      if (counted) {
        stdin.write((bytes.length + "\n").getBytes(UTF_8));
      }
      stdin.write(bytes);
      stdin.flush();
    } catch (IOException e) {
      // The command has ended without reading it all. Its output and exit code are still to come.
    }
  }

  public void resize(int columns, int rows) throws IOException {
    channel.command().resize(columns, rows);
  }

  /** The exit code, once the output has ended. */
  public int exitCode() throws IOException {
    return channel.command().waitFor(Duration.ofSeconds(30));
  }

  /** All the output of a command that ends soon. If it fails, its complaint is thrown. */
  byte[] output() throws IOException {
    return output(LoginAccess.ANSWER_LIMIT);
  }

  byte[] output(Duration limit) throws IOException {
    byte[] output = channel.within(limit, () -> stdout().readNBytes(MOST_OUTPUT + 1));
    if (output.length > MOST_OUTPUT) {
      throw new Refusal(
          Refusal.Kind.CONFLICT, "the login node's answer is over its limit of 16 MiB");
    }
    if (exitCode() != 0) {
      byte[] complaint = channel.within(LoginAccess.ANSWER_LIMIT, () -> stderr().readNBytes(2048));
      throw new Refusal(Refusal.Kind.CONFLICT, new String(complaint, UTF_8).strip());
    }
    return output;
  }

  @Override
  public void close() throws IOException {
    channel.close();
    place.close();
  }
}
