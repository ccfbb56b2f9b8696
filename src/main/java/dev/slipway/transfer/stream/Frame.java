package dev.slipway.transfer.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** One message of a stream: a byte for its kind, four for its length, and then its content. */
public final class Frame {
  /** The value of {@code Upgrade} for a stream in both directions. */
  public static final String PROTOCOL = "slipway.v1";

  /** The type of a response body that is made of frames. */
  public static final String MEDIA_TYPE = "application/vnd.slipway.frames";

  static final int LONGEST = 1 << 16;

  /** What a frame means. The order gives the numbers on the wire, so add only at the end. */
  public enum Kind {
    /** Nothing. It opens an upgraded stream, and keeps an idle one open. */
    PING,
    /** Standard input from the plugin; standard output, log text or a file's bytes to it. */
    DATA,
    END_OF_INPUT,
    STDERR,
    /** A line from the operator itself, such as what it is waiting for. */
    NOTICE,
    /** "COLUMNS ROWS". */
    RESIZE,
    /** A copy's size, in bytes. */
    TOTAL,
    /** A {@link FileEntry}, which the data frames that follow belong to. */
    ENTRY,
    /** The last frame, with an exit code. A stream that ends without one was cut off. */
    EXIT,
    /** The last frame, with the reason. */
    FAILURE,
    /**
     * "OFFSET FILE": where in a log the frames since the last of these end. Sent only if asked for.
     */
    POSITION,
    /** A message of the SSH agent's protocol, without its length: the operator's, or the reply. */
    AGENT,
    /** A host's question, whose answer is a data frame. */
    PROMPT,
    /** The same, for an answer that is not to be shown as it is typed. */
    SECRET_PROMPT
  }

  private final Kind kind;
  private final byte[] content;

  private Frame(Kind kind, byte[] content) {
    this.kind = kind;
    this.content = content;
  }

  /** The next frame, or null if the stream ends between two. */
  public static @Nullable Frame read(InputStream in) throws IOException {
    int kind = in.read();
    if (kind < 0) {
      return null;
    }
    DataInputStream data = new DataInputStream(in);
    int length = data.readInt();
    if (kind >= Kind.values().length || length < 0 || length > LONGEST) {
      throw new IOException("the stream is not " + PROTOCOL + ": match the plugin to the operator");
    }
    byte[] content = new byte[length];
    data.readFully(content);
    return new Frame(Kind.values()[kind], content);
  }

  public Kind kind() {
    return kind;
  }

  public byte[] bytes() {
    return content;
  }

  public String text() {
    return new String(content, UTF_8);
  }
}
