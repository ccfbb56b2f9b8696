package dev.slipway.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Prints whole lines behind a label, so that several sources can share standard output. */
public final class LabelledLines implements AutoCloseable {
  /** A progress bar may never end its line. */
  private static final int LONGEST = 1 << 16;

  private final byte[] label;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  public LabelledLines(String label) {
    this.label = label.getBytes(UTF_8);
  }

  public void write(byte[] bytes) {
    for (byte next : bytes) {
      if (line.size() == 0) {
        line.writeBytes(label);
      }
      if (next != '\n') {
        line.write(next);
      }
      if (next == '\n' || line.size() >= LONGEST) {
        endLine();
      }
    }
  }

  @Override
  public void close() {
    if (line.size() > 0) {
      endLine();
    }
  }

  private void endLine() {
    line.write('\n');
    synchronized (LabelledLines.class) {
      Console.write(line.toByteArray());
    }
    line.reset();
  }
}
