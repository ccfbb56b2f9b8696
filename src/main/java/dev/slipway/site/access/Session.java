package dev.slipway.site.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.site.Transport;
import dev.slipway.site.Transport.Terminal;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A script on the login node, past the login shell's banners and its own first checks. */
final class Session implements Closeable {
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(45);
  private static final int LONGEST_RECORD = 1 << 16;
  private static final String MARKER = "--slipway--";
  private static final String BOOTSTRAP =
      "exec bash -c 'test -t 0 && stty raw -echo || echo %s >&2; echo %s; IFS= read -r -d \"\" script; eval \"$script\"'"
          .formatted(MARKER, MARKER);

  private final Transport.Command command;
  private final InputStream out;

  interface Exchange<T> {
    T run() throws IOException;
  }

  private Session(Transport.Command command) {
    this.command = command;
    this.out = new BufferedInputStream(command.stdout());
  }

  /** Starts a script whose first line of output is its verdict. */
  static Session open(Transport transport, String script, @Nullable Terminal terminal)
      throws IOException {
    Session session =
        new Session(
            terminal == null ? transport.start(BOOTSTRAP) : transport.start(BOOTSTRAP, terminal));
    try {
      Refusal.check(session.promptly(() -> session.begin(script, terminal == null)));
      return session;
    } catch (IOException e) {
      session.close();
      throw e;
    }
  }

  Transport.Command command() {
    return command;
  }

  InputStream out() {
    return out;
  }

  /** Runs an exchange, and ends the session if that takes too long. */
  <T> T promptly(Exchange<T> exchange) throws IOException {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    CompletableFuture<Void> watchdog =
        done.completeOnTimeout(false, ANSWER_LIMIT.toSeconds(), TimeUnit.SECONDS)
            .thenAccept(
                inTime -> {
                  if (!inTime) {
                    close();
                  }
                });
    try {
      return exchange.run();
    } catch (IOException e) {
      throw done.isDone()
          ? new InterruptedIOException(
              "the login node did not answer within " + ANSWER_LIMIT.toSeconds() + " s")
          : e;
    } finally {
      done.complete(true);
      watchdog.join();
    }
  }

  void send(String request) throws IOException {
    command.stdin().write((request + "\0").getBytes(UTF_8));
    command.stdin().flush();
  }

  String readRecord() throws IOException {
    return readUntil(out, '\0');
  }

  @Override
  public void close() {
    command.close();
  }

  private String begin(String script, boolean separateErrors) throws IOException {
    skipBanner(out);
    send(script);
    if (separateErrors) {
      skipBanner(command.stderr());
    }
    return readUntil(out, '\n');
  }

  private static void skipBanner(InputStream in) throws IOException {
    String line;
    do {
      line = readUntil(in, '\n');
    } while (!line.endsWith(MARKER));
  }

  private static String readUntil(InputStream in, char end) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (int next = in.read(); next != end; next = in.read()) {
      if (next < 0 || text.size() == LONGEST_RECORD) {
        throw new EOFException("the session on the login node ended early");
      }
      text.write(next);
    }
    return text.toString(UTF_8);
  }
}
