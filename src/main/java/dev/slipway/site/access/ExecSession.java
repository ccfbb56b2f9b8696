package dev.slipway.site.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** A command that runs for a user. Closing it ends the command, and never the job. */
public final class ExecSession implements Closeable {
  private final Session session;
  private final boolean counted;
  private final Closeable place;

  ExecSession(Session session, boolean counted, Closeable place) {
    this.session = session;
    this.counted = counted;
    this.place = place;
  }

  public InputStream stdout() {
    return session.out();
  }

  public InputStream stderr() {
    return session.command().stderr();
  }

  /** Passes input on; no bytes mean its end. Where it is counted, {@code feed} reads it. */
  public void input(byte[] bytes) {
    try {
      OutputStream stdin = session.command().stdin();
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
    session.command().resize(columns, rows);
  }

  /** The exit code, once the output has ended. */
  public int exitCode() throws IOException {
    return session.command().waitFor(Duration.ofSeconds(30));
  }

  /** All the output of a command that ends soon. If it fails, its complaint is thrown. */
  byte[] output() throws IOException {
    byte[] output = session.promptly(() -> stdout().readAllBytes());
    if (exitCode() != 0) {
      byte[] complaint = session.promptly(() -> stderr().readNBytes(2048));
      throw new Refusal(Refusal.Kind.CONFLICT, new String(complaint, UTF_8).strip());
    }
    return output;
  }

  @Override
  public void close() throws IOException {
    session.close();
    place.close();
  }
}
