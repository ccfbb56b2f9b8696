package dev.slipway.cli.follow;

import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameInput;
import dev.slipway.transfer.stream.FrameWriter;
import dev.slipway.transfer.tunnel.Multiplexer;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Local ports that lead to a job's node, through one tunnel after another. */
public final class ForwardedPorts {
  /** A local port, the remote one as the user has named it, and the tunnel's target for that. */
  public record Port(ServerSocketChannel listener, int remote, String target) {}

  private final List<Port> ports;

  /** Connections wait while there is no tunnel. */
  private volatile CompletableFuture<Multiplexer> tunnel = new CompletableFuture<>();

  private boolean serving;

  public ForwardedPorts(List<Port> ports) {
    this.ports = ports;
  }

  /** Returns when the stream has ended, and with it every open connection. */
  public void carryOver(Answer stream) throws IOException, InterruptedException {
    FrameWriter operator = new FrameWriter(stream.socket().getOutputStream());
    operator.send(Frame.Kind.PING, "");
    Multiplexer current =
        new Multiplexer(new FrameInput(stream.body()), operator.as(Frame.Kind.DATA));
    tunnel.complete(current);
    if (!serving) {
      serving = true;
      ports.forEach(this::serve);
    }
    IOException end = current.run();
    tunnel = new CompletableFuture<>();
    if (end instanceof ProtocolException) {
      throw end;
    }
  }

  private void serve(Port port) {
    ServerSocket local = port.listener().socket();
    Console.print(
        "Forwarding from %s:%d -> %d\n"
            .formatted(
                local.getInetAddress().getHostAddress(), local.getLocalPort(), port.remote()));
    Background.run(
        () -> {
          while (port.listener().isOpen()) {
            SocketChannel socket = port.listener().accept();
            tunnel.join().open(socket, port.target(), ForwardedPorts::tell);
          }
        });
  }

  private static void tell(@Nullable String refusal) {
    if (refusal != null) {
      Console.tell(refusal);
    }
  }
}
