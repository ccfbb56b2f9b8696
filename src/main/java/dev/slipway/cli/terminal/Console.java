package dev.slipway.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.kube.PluginException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The standard streams. Java cannot tell which are terminals, so the launcher says. */
public final class Console {
  private static final String TERMINALS = System.getProperty("slipway.terminals", "");
  private static final String CLEAR_LINE = "\r\033[K";
  private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
  private static final PrintStream ERR =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private static boolean progressShown;

  private Console() {}

  /** Thrown when whatever reads standard output has gone, as {@code head} does. */
  public static final class ReaderGone extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ReaderGone(IOException cause) {
      super(cause);
    }
  }

  public static boolean isTerminal(int descriptor) {
    return TERMINALS.contains(Integer.toString(descriptor));
  }

  public static boolean hasColour() {
    return isTerminal(1) && System.getenv("NO_COLOR") == null && !isDumb();
  }

  /** Text for standard output, in green or red if that is a terminal. */
  public static String goodOrBad(String text, boolean good) {
    return hasColour() ? (good ? "\033[32m" : "\033[31m") + text + "\033[0m" : text;
  }

  public static void print(String text) {
    write(text.getBytes(UTF_8));
  }

  public static void write(byte[] bytes) {
    try {
      OUT.write(bytes);
    } catch (IOException e) {
      if (String.valueOf(e.getMessage()).contains("Broken pipe")) {
        throw new ReaderGone(e);
      }
      throw new PluginException("cannot write the output: " + e.getMessage(), e);
    }
  }

  public static void writeError(byte[] bytes) {
    ERR.writeBytes(bytes);
  }

  /** A line on standard error. */
  public static synchronized void tell(String line) {
    endProgress();
    ERR.println(line);
  }

  public static void warn(String warning) {
    tell("Warning: " + warning);
  }

  public static boolean showsProgress() {
    return isTerminal(2) && !isDumb();
  }

  /** Replaces the last line of progress, on a terminal only. A long line is cut, not wrapped. */
  public static synchronized void progress(String line) {
    if (showsProgress()) {
      ERR.print(CLEAR_LINE + "\033[?7l" + line + "\033[?7h");
      progressShown = true;
    }
  }

  public static synchronized void endProgress() {
    if (progressShown) {
      ERR.print(CLEAR_LINE);
      progressShown = false;
    }
  }

  /** A file's text, or standard input's for "-". */
  public static String read(String file) throws IOException {
    if (!file.equals("-") && Files.isDirectory(Path.of(file))) {
      throw new PluginException(file + " is a directory: give a file");
    }
    int most = 3 << 20;
    try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
      byte[] bytes = in.readNBytes(most + 1);
      if (bytes.length > most) {
        throw new PluginException(file + " is over 3 MiB, more than the API server takes");
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new PluginException(file + " is not UTF-8 text: convert it with iconv", e);
    }
  }

  private static boolean isDumb() {
    return "dumb".equals(System.getenv("TERM"));
  }
}
