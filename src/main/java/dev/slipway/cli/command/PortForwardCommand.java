package dev.slipway.cli.command;

import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.follow.Tunnel;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Reach a port on a running job's node, such as TensorBoard's or Jupyter's.",
    footer = {
      "  kubectl slurm port-forward train 6006",
      "  kubectl slurm port-forward notebook 9999:8888 :8787"
    })
public final class PortForwardCommand implements Callable<Integer> {
  private static final int LAST_PORT = 65_535;

  @Mixin JobArgument job = new JobArgument();

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "[LOCAL:]REMOTE",
      description = "Ports. With nothing before the colon, a free local one is chosen.")
  List<String> ports = new ArrayList<>();

  @Option(
      names = "--rank",
      paramLabel = "N",
      description = "The task whose node it is. Default: 0.")
  @Nullable Integer rank;

  @Option(names = "--index", paramLabel = "N", description = "The element of an array.")
  @Nullable Integer index;

  @Option(names = "--address", paramLabel = "ADDRESS", description = "Default: 127.0.0.1.")
  String address = "127.0.0.1";

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  @Override
  public Integer call() throws IOException {
    Map<ServerSocket, Integer> listeners = new LinkedHashMap<>();
    for (String pair : ports) {
      String[] sides = pair.split(":", 2);
      int remote = port(sides[sides.length - 1], 1, pair);
      listeners.put(listen(sides[0].isEmpty() ? 0 : port(sides[0], 0, pair)), remote);
    }
    Query query = new Query().with("rank", rank).with("index", index);
    try (Answer answer = Jobs.of(connection).upgrade(job.name, Subresource.PORTFORWARD, query)) {
      FrameWriter operator = new FrameWriter(answer.socket().getOutputStream());
      operator.send(Frame.Kind.PING, "");
      Frames.receive(answer, new Tunnel(operator, listeners)::accept).orElseThrow(Frames::cutOff);
      throw new PluginException("forwarding has ended: the job is no longer on that node");
    }
  }

  private ServerSocket listen(int port) {
    try {
      return new ServerSocket(port, 0, InetAddress.getByName(address));
    } catch (IOException e) {
      throw new PluginException(
          "cannot listen on " + address + ":" + port + ": " + e.getMessage(), e);
    }
  }

  private static int port(String text, int least, String pair) {
    int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : -1;
    if (port < least || port > LAST_PORT) {
      throw new PluginException("\"" + pair + "\" is not a port: write 6006 or 9999:8888");
    }
    return port;
  }
}
