package dev.slipway.init.posix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A TCP socket. The JDK's own would add half an empty JVM's start-up time to every task. */
public final class Tcp implements AutoCloseable {
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;
  private static final int SOCK_STREAM = 1;
  private static final int SOCK_NONBLOCK = 0x800;
  private static final int SOL_SOCKET = 1;
  private static final int SO_REUSEADDR = 2;
  private static final int SO_SNDTIMEO = 21;
  private static final int IPPROTO_IPV6 = 41;
  private static final int IPV6_V6ONLY = 26;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final short POLLIN = 1;
  private static final int POLLFD_BYTES = 8;
  private static final int SOCKADDR_IN6_BYTES = 28;

  private final int fd;

  private Tcp(int fd) {
    this.fd = fd;
  }

  /** Listens at 127.0.0.1, or else at every address of this node. */
  public static Tcp listen(int port, boolean loopbackOnly, int backlog) throws IOException {
    byte[] host = loopbackOnly ? new byte[] {127, 0, 0, 1} : new byte[16];
    Tcp socket;
    try {
      socket = open(host, SOCK_NONBLOCK);
    } catch (IOException noIpv6) {
      host = Arrays.copyOf(host, 4);
      socket = open(host, SOCK_NONBLOCK);
    }
    try {
      Libc.call("setsockopt", socket.fd, SOL_SOCKET, SO_REUSEADDR, new int[] {1}, Integer.BYTES);
      if (family(host) == AF_INET6) {
        Libc.call("setsockopt", socket.fd, IPPROTO_IPV6, IPV6_V6ONLY, new int[] {0}, Integer.BYTES);
      }
      Libc.call("bind", socket.fd, address(host, port), SOCKADDR_IN6_BYTES);
      Libc.call("listen", socket.fd, backlog);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  public static Tcp connect(String name, int port, int millis) throws IOException {
    byte[] host = InetAddress.getByName(name).getAddress();
    Tcp socket = open(host, 0);
    try {
      long[] timeval = {millis / 1000, millis % 1000 * 1000L};
      Libc.call("setsockopt", socket.fd, SOL_SOCKET, SO_SNDTIMEO, timeval, 2 * Long.BYTES);
      Libc.call("connect", socket.fd, address(host, port), SOCKADDR_IN6_BYTES);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  private static Tcp open(byte[] host, int flags) throws IOException {
    return new Tcp(Libc.call("socket", family(host), SOCK_STREAM | flags, 0));
  }

  private static int family(byte[] host) {
    return host.length == 4 ? AF_INET : AF_INET6;
  }

  private static byte[] address(byte[] host, int port) {
    ByteBuffer address = ByteBuffer.allocate(SOCKADDR_IN6_BYTES);
    address.order(ByteOrder.nativeOrder()).putShort((short) family(host));
    address.order(ByteOrder.BIG_ENDIAN).putShort((short) port);
    return address.position(family(host) == AF_INET ? 4 : 8).put(host).array();
  }

  /**
   * Waits until some of the sockets have a visitor, bytes or their end to give, and returns those.
   */
  public static List<Tcp> ready(List<Tcp> sockets, int millis) throws IOException {
    ByteBuffer pollfds =
        ByteBuffer.allocate(sockets.size() * POLLFD_BYTES).order(ByteOrder.nativeOrder());
    for (Tcp socket : sockets) {
      pollfds.putInt(socket.fd).putShort(POLLIN).putShort((short) 0);
    }
    Libc.call("poll", pollfds.array(), (long) sockets.size(), millis);
    List<Tcp> ready = new ArrayList<>();
    for (int i = 0; i < sockets.size(); i++) {
      if (pollfds.getShort((i + 1) * POLLFD_BYTES - Short.BYTES) != 0) {
        ready.add(sockets.get(i));
      }
    }
    return ready;
  }

  public boolean isReady(int millis) throws IOException {
    return !ready(List.of(this), millis).isEmpty();
  }

  public Tcp accept() throws IOException {
    return new Tcp(Libc.call("accept", fd, 0L, 0L));
  }

  /** What a ready socket has received, one byte to a char; nothing at its end. */
  public String read(int most) throws IOException {
    byte[] bytes = new byte[most];
    return new String(
        bytes, 0, Libc.call("recv", fd, bytes, (long) most, MSG_DONTWAIT), ISO_8859_1);
  }

  /** Sends a line that is short enough for the socket's buffer. */
  public void write(String line) throws IOException {
    Libc.call(
        "send", fd, line.getBytes(ISO_8859_1), (long) line.length(), MSG_DONTWAIT | MSG_NOSIGNAL);
  }

  @Override
  public void close() throws IOException {
    Libc.call("close", fd);
  }
}
