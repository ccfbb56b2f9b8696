package dev.slipway.init.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Small files, read and written whole with {@code java.io}, which is quicker to start than NIO. */
public final class SmallFile {
  private static final int LIMIT = 4 << 20;

  private SmallFile() {}

  public static String read(File file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      byte[] bytes = in.readNBytes(LIMIT + 1);
      if (bytes.length > LIMIT) {
        throw new IOException(file + " is larger than the limit of 4 MiB");
      }
      return new String(bytes, ISO_8859_1);
    }
  }

  /** The trimmed text, or nothing where the file cannot be read. */
  public static String orEmpty(File file) {
    try {
      return read(file).trim();
    } catch (IOException e) {
      return "";
    }
  }

  /** Writes an owner-only file that a reader sees whole or not at all. It has one writer. */
  public static void publish(File file, String text) {
    File draft = new File(file.getParentFile(), "." + file.getName() + ".draft");
    try {
      try (OutputStream out = new FileOutputStream(draft)) {
        draft.setReadable(false, false);
        draft.setReadable(true, true);
        out.write(text.getBytes(ISO_8859_1));
      }
      if (!draft.renameTo(file)) {
        throw new IOException("renaming " + draft + " failed");
      }
    } catch (IOException e) {
      throw new InitFailure("cannot write " + file, e);
    }
  }
}
