package dev.slipway.operator.apiserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.transfer.stream.FileEntry;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** The operator's end of a stream. Written to as a stream, it sends data frames. */
final class Outlet extends OutputStream {
  /** In place of an exit code, it cuts the stream off, for the caller to take up again. */
  static final int UNFINISHED = -1;

  private static final Logger LOG = Logger.getLogger(Outlet.class);
  private static final long PING_MILLIS = 10_000;

  private final OutputStream out;
  private final FrameWriter frames;
  private final boolean framed;
  private final CountDownLatch callerGone = new CountDownLatch(1);

  /** Without frames, only data gets through. */
  Outlet(OutputStream out, boolean framed) {
    this.out = out;
    this.framed = framed;
    this.frames = new FrameWriter(framed ? out : OutputStream.nullOutputStream());
  }

  boolean isFramed() {
    return framed;
  }

  FrameWriter frames() {
    return frames;
  }

  /** A stream of frames for the caller's standard error. */
  OutputStream errors() {
    return frames.as(Frame.Kind.STDERR);
  }

  /** An entry and all of its content, of which many may follow. */
  void queue(FileEntry entry, byte[] content) throws IOException {
    frames.queue(Frame.Kind.ENTRY, entry.text().getBytes(UTF_8));
    if (framed) {
      frames.queue(Frame.Kind.DATA, content);
    } else {
      out.write(content);
    }
  }

  void notice(String line) throws IOException {
    frames.send(Frame.Kind.NOTICE, line);
  }

  /** Sleeps, unless nobody is listening any more. */
  void pause(Duration time) throws IOException, InterruptedException {
    if (callerGone.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
      throw new EOFException("the caller has gone");
    }
  }

  @Override
  public void write(int data) throws IOException {
    write(new byte[] {(byte) data}, 0, 1);
  }

  @Override
  public void write(byte[] data, int offset, int length) throws IOException {
    if (framed) {
      frames.send(Frame.Kind.DATA, data, offset, length);
    } else {
      out.write(data, offset, length);
      out.flush();
    }
  }

  /** Ends the stream with an exit code or a reason. Returns false if it is left unfinished. */
  boolean run(Exchange.Streamer streamer) throws IOException {
    Thread pings = Daemons.start("ping", this::ping);
    try {
      int exitCode = streamer.write(this);
      frames.send(Frame.Kind.PING, ""); // with whatever is queued
      if (exitCode == UNFINISHED) {
        return false;
      }
      frames.send(Frame.Kind.EXIT, Integer.toString(exitCode));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the operator is stopping");
    } catch (IOException | RuntimeException e) {
      if (!framed) {
        throw e;
      }
      ApiError error = ApiError.of(e);
      if (error.reason() == ApiError.Reason.InternalError) {
        LOG.error("A stream failed", e);
      }
      frames.send(Frame.Kind.FAILURE, String.valueOf(error.getMessage()));
    } finally {
      pings.interrupt();
    }
    return true;
  }

  /** Ends a pause. */
  void noteCallerGone() {
    callerGone.countDown();
  }

  /** Load balancers close a silent connection. */
  private void ping() throws IOException, InterruptedException {
    while (true) {
      Thread.sleep(PING_MILLIS);
      frames.send(Frame.Kind.PING, "");
    }
  }
}
