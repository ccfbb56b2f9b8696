package dev.slipway.transfer.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Sends frames whole and at once, from any thread. */
public final class FrameWriter {
  private static final int HEADER_BYTES = 5;

  private final OutputStream out;

  public FrameWriter(OutputStream out) {
    this.out = out;
  }

  public void send(Frame.Kind kind, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    sendOne(kind, bytes, 0, Math.min(bytes.length, Frame.LONGEST));
  }

  /** Sends any amount of bytes, in as many frames as it takes. */
  public void send(Frame.Kind kind, byte[] bytes, int offset, int length) throws IOException {
    for (int sent = 0; sent < length; sent += Frame.LONGEST) {
      sendOne(kind, bytes, offset + sent, Math.min(length - sent, Frame.LONGEST));
    }
  }

  /** Like {@code send}, but it may wait for the next frame that is sent, as one of thousands. */
  public void queue(Frame.Kind kind, byte[] bytes) throws IOException {
    for (int sent = 0; sent < bytes.length; sent += Frame.LONGEST) {
      write(kind, bytes, sent, Math.min(bytes.length - sent, Frame.LONGEST));
    }
  }

  /** A stream whose bytes are sent as frames of this kind. */
  public OutputStream as(Frame.Kind kind) {
    return new OutputStream() {
      @Override
      public void write(int data) throws IOException {
        write(new byte[] {(byte) data}, 0, 1);
      }

      @Override
      public void write(byte[] data, int offset, int length) throws IOException {
        send(kind, data, offset, length);
      }
    };
  }

  /** Sends all that a stream yields, as soon as it yields it. */
  public void relay(InputStream in, Frame.Kind kind) throws IOException {
    byte[] buffer = new byte[Frame.LONGEST];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      send(kind, buffer, 0, count);
    }
  }

  private synchronized void sendOne(Frame.Kind kind, byte[] bytes, int offset, int length)
      throws IOException {
    write(kind, bytes, offset, length);
    out.flush();
  }

  private synchronized void write(Frame.Kind kind, byte[] bytes, int offset, int length)
      throws IOException {
    @SuppressWarnings("EnumOrdinal")
    byte number = (byte) kind.ordinal();
    ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + length);
    out.write(frame.put(number).putInt(length).put(bytes, offset, length).array());
  }
}
