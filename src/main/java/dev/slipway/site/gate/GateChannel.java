package dev.slipway.site.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.site.Transport;
import dev.slipway.transfer.RawNames;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One running slipway-gate. gate/protocol.sh describes what travels. For one thread at a time. */
public final class GateChannel implements Closeable {
  private static final int LONGEST_BANNER = 1 << 20;
  private static final int PIECE_BYTES = 4 << 20;
  private static final String GREETING = Gate.NAME + " ";

  private final Transport.Command command;
  private final InputStream stdout;
  private final OutputStream stdin;
  private OfferedVerbs offered = OfferedVerbs.UNKNOWN;
  private boolean rawNames;

  /** Writes to the gate, or reads from it. */
  public interface Exchange<T> {
    T run() throws IOException;
  }

  /** Bytes that follow a request. */
  interface Payload {
    void writeTo(OutputStream out) throws IOException;
  }

  GateChannel(Transport.Command command) {
    this.command = command;
    stdout = new BufferedInputStream(command.stdout());
    stdin = new BufferedOutputStream(command.stdin(), 1 << 15);
  }

  public Transport.Command command() {
    return command;
  }

  public OutputStream stdin() {
    return stdin;
  }

  public InputStream stdout() {
    return stdout;
  }

  public InputStream stderr() {
    return command.stderr();
  }

  /** Runs an exchange, and ends the channel if that takes longer than the limit. */
  public <T> T within(Duration limit, Exchange<T> exchange) throws IOException {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    CompletableFuture<Void> watchdog =
        done.completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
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
              "the login node did not answer within " + limit.toSeconds() + " s")
          : e;
    } finally {
      done.complete(true);
      watchdog.join();
    }
  }

  /** Sends calls, each a verb and its arguments. The gate ends itself if they outlast the limit. */
  public void request(Duration limit, List<List<String>> calls) throws IOException {
    for (List<String> call : calls) {
      String objection = offered.objection(call);
      if (objection != null) {
        throw new VerbRefused(objection);
      }
    }
    write("" + (limit.toSeconds() + 2));
    write("" + calls.stream().mapToInt(call -> 1 + call.size()).sum());
    for (List<String> call : calls) {
      write("" + call.size());
      for (String word : call) {
        write(word);
      }
    }
    stdin.flush();
  }

  /**
   * Has every later word travel as {@link RawNames} spells it, for a channel that carries names.
   */
  public GateChannel withRawNames() {
    rawNames = true;
    return this;
  }

  /** The next word, which must not be longer than so many bytes. */
  public String readWord(int most) throws IOException {
    byte[] word = readUntil(stdout, '\0', most);
    return rawNames ? RawNames.decode(word) : new String(word, UTF_8);
  }

  public String readLine(int most) throws IOException {
    return new String(readUntil(stdout, '\n', most), UTF_8);
  }

  @Override
  public void close() {
    command.close();
  }

  void offers(OfferedVerbs verbs) {
    offered = verbs;
  }

  void write(String word) throws IOException {
    if (word.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("a NUL character cannot be passed to a program");
    }
    stdin.write(rawNames ? RawNames.encode(word) : word.getBytes(UTF_8));
    stdin.write(0);
  }

  /** Each piece costs the login node a process, so they are large. */
  void send(Payload payload) throws IOException {
    ByteArrayOutputStream piece = new ByteArrayOutputStream();
    payload.writeTo(
        new OutputStream() {
          @Override
          public void write(int one) {
            piece.write(one);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            piece.write(bytes, offset, length);
            if (piece.size() >= PIECE_BYTES) {
              sendPiece(piece);
            }
          }
        });
    if (piece.size() > 0) {
      sendPiece(piece);
    }
    sendPiece(piece);
    stdin.flush();
  }

  /** If the program ends instead of answering, what it said is in the failure. */
  <T> T orComplaint(Exchange<T> exchange) throws IOException {
    try {
      return exchange.run();
    } catch (EOFException e) {
      String complaint = new String(stderr().readNBytes(500), UTF_8).strip();
      throw new EOFException(e.getMessage() + (complaint.isEmpty() ? "" : ": " + complaint));
    }
  }

  /** Passes over what the account's shell prints, and returns the word of the next greeting. */
  static String skipBanner(InputStream in) throws IOException {
    int left = LONGEST_BANNER;
    while (true) {
      String line = new String(readUntil(in, '\n', left), UTF_8);
      if (line.startsWith(GREETING)) {
        return line.substring(GREETING.length()).strip();
      }
      left -= line.length() + 1;
    }
  }

  private void sendPiece(ByteArrayOutputStream piece) throws IOException {
    write("" + piece.size());
    piece.writeTo(stdin);
    piece.reset();
  }

  private static byte[] readUntil(InputStream in, char end, int most) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (int next = in.read(); next != end || most < 0; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the program on the login node ended early");
      }
      if (text.size() >= most) {
        throw new IOException("the login node's answer is over its limit of size");
      }
      text.write(next);
    }
    return text.toByteArray();
  }
}
