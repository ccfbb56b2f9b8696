package dev.slipway.init.posix;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Tests a TCP port by binding it. The JDK's sockets take several times as long to start. */
public final class PortProbe {
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;
  private static final int SOCK_STREAM = 1;
  private static final int SOL_SOCKET = 1;
  private static final int SO_REUSEADDR = 2;
  private static final int IPPROTO_IPV6 = 41;
  private static final int IPV6_V6ONLY = 26;
  private static final int SOCKADDR_IN6_BYTES = 28;

  private PortProbe() {}

  /** Returns if a server could listen on the port at every address of this node. */
  public static void bind(int port) throws IOException {
    int family = AF_INET6;
    int socket;
    try {
      socket = Libc.call("socket", family, SOCK_STREAM, 0);
    } catch (IOException noIpv6) {
      family = AF_INET;
      socket = Libc.call("socket", family, SOCK_STREAM, 0);
    }
    try {
      Libc.call("setsockopt", socket, SOL_SOCKET, SO_REUSEADDR, new int[] {1}, Integer.BYTES);
      if (family == AF_INET6) {
        Libc.call("setsockopt", socket, IPPROTO_IPV6, IPV6_V6ONLY, new int[] {0}, Integer.BYTES);
      }
      // Both families start with these two fields, and zeros after them mean any address.
      ByteBuffer address = ByteBuffer.allocate(SOCKADDR_IN6_BYTES);
      address.order(ByteOrder.nativeOrder()).putShort((short) family);
      address.order(ByteOrder.BIG_ENDIAN).putShort((short) port);
      Libc.call("bind", socket, address.array(), SOCKADDR_IN6_BYTES);
      Libc.call("listen", socket, 0);
    } finally {
      Libc.call("close", socket);
    }
  }
}
