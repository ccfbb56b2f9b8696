package dev.slipway.transfer.stream;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The bytes of a stream's data frames, up to the frame that ends the input. */
public final class FrameInput extends InputStream {
  private final InputStream in;
  private ByteBuffer current = ByteBuffer.allocate(0);
  private boolean ended;

  public FrameInput(InputStream in) {
    this.in = in;
  }

  @Override
  public int read() throws IOException {
    return fill() ? current.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(into, offset, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!ended && !current.hasRemaining()) {
      Frame frame = Frame.read(in);
      if (frame == null) {
        throw new EOFException("the caller has gone");
      }
      ended = frame.kind() == Frame.Kind.END_OF_INPUT;
      if (frame.kind() == Frame.Kind.DATA) {
        current = ByteBuffer.wrap(frame.bytes());
      }
    }
    return !ended;
  }
}
