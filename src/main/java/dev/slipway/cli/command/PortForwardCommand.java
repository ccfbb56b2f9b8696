package dev.slipway.cli.command;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.follow.ForwardedPorts;
import dev.slipway.cli.follow.JobWatch;
import dev.slipway.cli.follow.Reconnection;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.ConnectionFlags;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.kube.Query;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.StatusText;
import dev.slipway.transfer.stream.Subresource;
import dev.slipway.transfer.tunnel.Multiplexer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Reach a port on a job's node, such as Jupyter's, whenever the job runs.",
    footer = {
      "  kubectl slurm port-forward train 6006",
      "  kubectl slurm port-forward notebook 9999:8888 :8787",
      "  kubectl slurm port-forward service/chat 8080:80"
    })
public final class PortForwardCommand implements Callable<Integer> {
  private static final int LAST_PORT = 65_535;
  private static final long PAUSE_MILLIS = 1000;
  private static final Pattern NOT_YET = Pattern.compile("is not running|try again in a moment");

  @Mixin JobOrServiceArgument job = new JobOrServiceArgument();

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
  public Integer call() throws IOException, InterruptedException {
    Map<ServerSocketChannel, Integer> listeners = new LinkedHashMap<>();
    for (String pair : ports) {
      String[] sides = pair.split(":", 2);
      int remote = port(sides[sides.length - 1], 1, pair);
      listeners.put(listen(sides[0].isEmpty() ? 0 : port(sides[0], 0, pair)), remote);
    }
    Jobs jobs = Jobs.of(connection);
    ServiceName service = ServiceName.in(job.name);
    int servicePort = service == null ? 0 : jobs.service(service.name()).at("/spec/port").asInt();
    List<ForwardedPorts.Port> forwarded = new ArrayList<>();
    listeners.forEach(
        (listener, remote) ->
            forwarded.add(
                new ForwardedPorts.Port(
                    listener,
                    remote,
                    remote == servicePort ? Multiplexer.SERVICE : remote.toString())));
    ForwardedPorts tunnel = new ForwardedPorts(forwarded);
    Reconnection outages = new Reconnection();
    while (true) {
      try (Answer stream = outages.open(() -> reachNode(jobs, service))) {
        tunnel.carryOver(stream);
        outages.heard();
        Console.tell("the job is no longer reached on that node; waiting for it to run again");
      } catch (PluginException e) {
        // The status may say that it runs a little before its tasks do, and after.
        if (e.httpStatus() != HTTP_CONFLICT
            || !NOT_YET.matcher(String.valueOf(e.getMessage())).find()) {
          throw e;
        }
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private Answer reachNode(Jobs jobs, @Nullable ServiceName service)
      throws IOException, InterruptedException {
    Query query =
        new Query().with("rank", rank).with("index", index).with("tunnel", Multiplexer.VERSION);
    return jobs.upgrade(
        service == null ? awaitRunning(jobs) : service.awaitReady(jobs),
        Subresource.PORTFORWARD,
        query);
  }

  private String awaitRunning(Jobs jobs) throws IOException, InterruptedException {
    JsonNode now = new JobWatch(jobs, jobs.get(job.name)).until(StatusText::isRunning);
    if (StatusText.isFinished(now)) {
      throw new PluginException(
          "there is nothing to forward to: "
              + JobName.reference(job.name)
              + " "
              + StatusText.describe(now));
    }
    return job.name;
  }

  private ServerSocketChannel listen(int port) {
    try {
      InetAddress local = InetAddress.getByName(address);
      return ServerSocketChannel.open()
          .bind(new InetSocketAddress(local, port), Multiplexer.MOST_CONNECTIONS);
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
