package dev.slipway.cli.follow;

import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.terminal.Console;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Carries any number of local connections over one stream, to the relay on the cluster. The lines
 * that the two exchange are described in the relay's script.
 */
public final class Tunnel {
  private static final int CHUNK_BYTES = 32_768;
  private static final long LINGER_MILLIS = 5000;

  private record Connection(Socket socket, AtomicLong received) {}

  private final Map<ServerSocket, Integer> listeners;
  private final Map<String, Connection> connections = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private final StringBuilder unread = new StringBuilder();

  /** Where connections go once a relay is ready. Until then they wait. */
  private volatile CompletableFuture<FrameWriter> relay = new CompletableFuture<>();

  private boolean serving;

  /** Each listener leads to a port on the node. */
  public Tunnel(Map<ServerSocket, Integer> listeners) {
    this.listeners = listeners;
  }

  /** Returns when the relay or its stream has ended, and with it every open connection. */
  public void carryOver(Answer stream) throws IOException {
    FrameWriter operator = new FrameWriter(stream.socket().getOutputStream());
    operator.send(Frame.Kind.PING, "");
    try {
      Frames.receive(stream, frame -> accept(frame, operator));
    } finally {
      if (relay.isDone()) {
        relay = new CompletableFuture<>();
      }
      unread.setLength(0);
      for (Connection connection : connections.values()) {
        connection.socket().close();
      }
    }
  }

  private void accept(Frame frame, FrameWriter operator) throws IOException {
    unread.append(frame.text());
    int start = 0;
    for (int end = unread.indexOf("\n"); end >= 0; end = unread.indexOf("\n", start)) {
      obey(unread.substring(start, end).split(" ", 3), operator);
      start = end + 1;
    }
    unread.delete(0, start);
  }

  private void obey(String[] words, FrameWriter operator) throws IOException {
    if (words[0].equals("ready")) {
      relay.complete(operator);
      if (!serving) {
        listeners.forEach(this::serve);
        serving = true;
      }
    }
    Connection connection = words.length < 2 ? null : connections.get(words[1]);
    if (connection == null) {
      return;
    }
    if (words[0].equals("data")) {
      try {
        connection.socket().getOutputStream().write(Base64.getDecoder().decode(words[2]));
        connection.received().incrementAndGet();
        return;
      } catch (IOException e) {
        // The local program has gone, and the connection ends as it does below.
      }
    } else if (words[0].equals("refused")) {
      Console.tell(words[2]);
    }
    connections.remove(words[1]);
    connection.socket().close();
  }

  private void serve(ServerSocket listener, int remotePort) {
    Console.print(
        "Forwarding from %s:%d -> %d\n"
            .formatted(
                listener.getInetAddress().getHostAddress(), listener.getLocalPort(), remotePort));
    Background.run(
        () -> {
          while (!listener.isClosed()) {
            Socket socket = listener.accept();
            Background.run(() -> carry(socket, remotePort));
          }
        });
  }

  private void carry(Socket socket, int remotePort) throws IOException, InterruptedException {
    FrameWriter operator = relay.join();
    String id = Long.toString(lastId.incrementAndGet());
    Connection connection = new Connection(socket, new AtomicLong());
    connections.put(id, connection);
    try (socket) {
      socket.setTcpNoDelay(true);
      send(operator, "open " + id + " " + remotePort);
      byte[] buffer = new byte[CHUNK_BYTES];
      InputStream in = socket.getInputStream();
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        send(
            operator,
            "data " + id + " " + Base64.getEncoder().encodeToString(Arrays.copyOf(buffer, count)));
      }
      // The relay cannot close half of a connection, so wait until the answer has stopped coming.
      long seen;
      do {
        seen = connection.received().get();
        Thread.sleep(LINGER_MILLIS);
      } while (connection.received().get() != seen);
    } finally {
      connections.remove(id);
      send(operator, "close " + id);
    }
  }

  private static void send(FrameWriter operator, String line) throws IOException {
    operator.send(Frame.Kind.DATA, line + "\n");
  }
}
