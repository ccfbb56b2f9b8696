package dev.slipway.cli.files;

import dev.slipway.cli.follow.Background;
import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.kube.Answer;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The plugin's end of an upload. It writes on one thread and listens on another, for a refusal. */
final class Sending {
  private final Answer answer;
  private final FrameWriter frames;
  private volatile boolean lost;
  private @Nullable Background writer;

  /** Writes frames. */
  interface Source {
    void writeTo(Sending sending) throws IOException;
  }

  Sending(Answer answer) throws IOException {
    this.answer = answer;
    this.frames = new FrameWriter(answer.socket().getOutputStream());
    send(Frame.Kind.PING, new byte[1], 1);
  }

  void start(Source source) {
    writer =
        Background.run(
            () -> {
              source.writeTo(this);
              write(() -> frames.send(Frame.Kind.END_OF_INPUT, ""));
            },
            this::hangUp);
  }

  void send(Frame.Kind kind, byte[] bytes, int length) throws IOException {
    write(() -> frames.send(kind, bytes, 0, length));
  }

  /**
   * Whether the operator has taken it all. Its refusal is thrown, and so is a failure to read here.
   */
  boolean await(Frames.Handler handler) throws IOException {
    boolean whole = Frames.receive(answer, handler).isPresent();
    if (!whole && !lost && writer != null) {
      writer.check();
    }
    return whole;
  }

  private interface Write {
    void run() throws IOException;
  }

  private void write(Write write) throws IOException {
    try {
      write.run();
    } catch (IOException e) {
      lost = true;
      throw e;
    }
  }

  /** If it was the connection that failed, the operator's last words may still be on their way. */
  private void hangUp() throws IOException {
    if (!lost) {
      answer.close();
    }
  }
}
