package dev.slipway.init.tunnel;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.slipway.transfer.tunnel.Multiplexer;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a tunnel reaches on its node.
 *
 * @param service a replica's SOCKET and PORT, or nothing for any other job
 */
record NodePorts(String host, int user, List<String> service) implements Multiplexer.Connector {
  private static final String LISTENING = "0A";

  @Override
  public SocketChannel connect(String target) throws IOException {
    if (target.equals(Multiplexer.SERVICE) && service.size() == 2) {
      return replica(Path.of(service.get(0)), Integer.parseInt(service.get(1)));
    }
    if (!target.matches("[0-9]{1,5}") || Integer.parseInt(target) > 0xFFFF) {
      throw new ConnectException("there is no port " + target);
    }
    return port(Integer.parseInt(target));
  }

  /** Another account may have taken the place of a replica that has died. */
  private SocketChannel replica(Path socket, int port) throws IOException {
    if (Files.exists(socket)
        && Files.getAttribute(requireNonNull(socket.getParent()), "unix:uid", NOFOLLOW_LINKS)
            .equals(user)) {
      return SocketChannel.open(UnixDomainSocketAddress.of(socket));
    }
    if (isOurs(port)) {
      SocketChannel connected = port(port);
      if (isOurs(port)) {
        return connected;
      }
      connected.close();
    }
    throw new ConnectException("the replica listens neither on $(SOCKET) nor on $(PORT)");
  }

  private SocketChannel port(int port) throws IOException {
    for (String name : List.of("127.0.0.1", "::1", host)) {
      try {
        return SocketChannel.open(new InetSocketAddress(InetAddress.getByName(name), port));
      } catch (IOException | UnsupportedAddressTypeException expected) {
        // It may listen on the next address.
      }
    }
    throw new ConnectException("nothing listens on port " + port + " of " + host);
  }

  private boolean isOurs(int port) throws IOException {
    Set<String> owners = new HashSet<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      if (Files.exists(table)) {
        // Linux lists the listeners first.
        try (Stream<String> rows = Files.lines(table)) {
          rows.skip(1)
              .map(row -> row.strip().split(" +", -1))
              .takeWhile(row -> row[3].equals(LISTENING))
              .filter(row -> row[1].endsWith(":%04X".formatted(port)))
              .forEach(row -> owners.add(row[7]));
        }
      }
    }
    return owners.equals(Set.of(Integer.toUnsignedString(user)));
  }
}
