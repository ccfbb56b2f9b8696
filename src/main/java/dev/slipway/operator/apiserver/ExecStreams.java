package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.site.Transport.Terminal;
import dev.slipway.site.sessions.Allocation;
import dev.slipway.site.sessions.ExecSession;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import dev.slipway.transfer.tunnel.Multiplexer;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The subresources {@code exec} and {@code portforward}: a step in the job, joined to the caller.
 */
final class ExecStreams {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,4}) (\\d{1,4})");

  private ExecStreams() {}

  static void exec(Target target, Exchange exchange) throws IOException {
    requireAllowed(target.cluster().allowExec(), "exec", "allowExec");
    exchange.requireUpgrade();
    String type = exchange.text("term");
    Terminal terminal = type == null ? null : terminal(type, exchange.text("size"));
    Allocation allocation = target.allocation(exchange.number("index"));
    try (ExecSession session =
        allocation.enter(rank(exchange), exchange.parameters("command"), terminal)) {
      exchange.upgrade(outlet -> join(session, exchange.frames(), outlet.frames()));
    }
  }

  static void forward(Target target, Exchange exchange) throws IOException {
    requireAllowed(target.cluster().allowPortForward(), "port-forward", "allowPortForward");
    exchange.requireUpgrade();
    if (!Multiplexer.VERSION.equals(exchange.text("tunnel"))) {
      throw new IllegalArgumentException("port-forward needs the plugin of the operator's release");
    }
    try (ExecSession session =
        target.allocation(exchange.number("index")).forward(rank(exchange), target.initDir())) {
      exchange.upgrade(outlet -> join(session, exchange.frames(), outlet.frames()));
    }
  }

  private static void requireAllowed(@Nullable Boolean allowed, String command, String field) {
    if (!requireNonNullElse(allowed, true)) {
      throw new ApiError(
          ApiError.Reason.Forbidden,
          "this site has switched off %s, with %s in its SlurmCluster".formatted(command, field));
    }
  }

  private static int rank(Exchange exchange) {
    return requireNonNullElse(exchange.number("rank"), 0);
  }

  private static Terminal terminal(String type, @Nullable String size) {
    Matcher numbers = SIZE.matcher(requireNonNullElse(size, ""));
    return numbers.matches()
        ? new Terminal(type, Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2)))
        : new Terminal(type, 80, 24);
  }

  private static int join(ExecSession session, InputStream caller, FrameWriter frames)
      throws IOException, InterruptedException {
    Daemons.start("input", () -> passInput(caller, session));
    Thread errors =
        Daemons.start("errors", () -> frames.relay(session.stderr(), Frame.Kind.STDERR));
    frames.relay(session.stdout(), Frame.Kind.DATA);
    errors.join();
    return session.exitCode();
  }

  /** The end of the caller's frames means that the caller has gone, which ends the command. */
  private static void passInput(InputStream caller, ExecSession session) throws IOException {
    try {
      for (Frame frame = Frame.read(caller); frame != null; frame = Frame.read(caller)) {
        switch (frame.kind()) {
          case DATA, END_OF_INPUT -> session.input(frame.bytes());
          case RESIZE -> {
            Terminal resized = terminal("", frame.text());
            session.resize(resized.columns(), resized.rows());
          }
          default -> {}
        }
      }
    } finally {
      session.close();
    }
  }
}
