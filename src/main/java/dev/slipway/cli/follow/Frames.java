package dev.slipway.cli.follow;

import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Frame;
import java.io.IOException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Reads the operator's side of a stream. */
public final class Frames {
  public interface Handler {
    void accept(Frame frame) throws IOException;
  }

  private Frames() {}

  /** The exit code that ends the stream, or nothing if it is cut off first. */
  public static OptionalInt receive(Answer answer, Handler handler) throws IOException {
    return receiveAll(
        answer,
        frame -> {
          if (frame.kind() == Frame.Kind.STDERR) {
            Console.writeError(frame.bytes());
          } else {
            handler.accept(frame);
          }
        });
  }

  /** The same for a handler that takes standard error too. */
  static OptionalInt receiveAll(Answer answer, Handler handler) throws IOException {
    for (Frame frame = next(answer); frame != null; frame = next(answer)) {
      switch (frame.kind()) {
        case PING -> {}
        case NOTICE -> Console.tell(frame.text());
        case FAILURE -> throw new PluginException(frame.text());
        case EXIT -> {
          return OptionalInt.of(Integer.parseInt(frame.text()));
        }
        default -> handler.accept(frame);
      }
    }
    return OptionalInt.empty();
  }

  /** Copies a stream to standard output, and returns its exit code. */
  public static int print(Answer answer) throws IOException {
    return receive(answer, frame -> Console.write(frame.bytes())).orElseThrow(Frames::cutOff);
  }

  public static PluginException cutOff() {
    return new PluginException("the connection to the operator was lost; the job is not affected");
  }

  private static @Nullable Frame next(Answer answer) {
    try {
      return Frame.read(answer.body());
    } catch (IOException e) {
      return null;
    }
  }
}
