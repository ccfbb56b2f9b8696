package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Writes pieces of several files so that no line holds text from two. */
final class MergedLines {
  private final OutputStream out;
  private @Nullable String unfinished;

  MergedLines(OutputStream out) {
    this.out = new BufferedOutputStream(out, 1 << 16);
  }

  /** Takes it that the reader has the start of a line of this file, or if null of none. */
  void resume(@Nullable String file) {
    unfinished = file;
  }

  /** Writes the first bytes of a piece, with the label at the start of each line. */
  void write(String file, String label, byte[] piece, int length) throws IOException {
    if (length == 0) {
      return;
    }
    if (unfinished != null && !unfinished.equals(file)) {
      out.write('\n');
      unfinished = null;
    }
    byte[] prefix = label.getBytes(UTF_8);
    int start = 0;
    while (start < length) {
      int end = label.isEmpty() ? length : endOfLine(piece, start, length);
      if (unfinished == null) {
        out.write(prefix);
      }
      out.write(piece, start, end - start);
      unfinished = piece[end - 1] == '\n' ? null : file;
      start = end;
    }
    out.flush();
  }

  private static int endOfLine(byte[] piece, int start, int length) {
    int at = start;
    while (at < length - 1 && piece[at] != '\n') {
      at++;
    }
    return at + 1;
  }
}
