package dev.slipway.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.transfer.tunnel.Multiplexer;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.ProxyType;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.UUID;

/**
 * A port on loopback by which the HTTP client gets into a tunnel. It speaks just enough SOCKS 5 to
 * ask for a password, and to say that a connection has failed before any request is sent.
 */
final class Door implements Closeable {
  private static final byte VERSION = 5;
  private static final byte BY_PASSWORD = 2;
  private static final byte TO_A_NAME = 3;
  private static final int PATIENCE_MILLIS = 5000;

  /** Takes over a caller who has given the password, and owes it a {@link #reply}. */
  interface Receiver {
    void receive(SocketChannel caller) throws IOException;
  }

  private final String password = UUID.randomUUID().toString();
  private final ServerSocketChannel listener =
      ServerSocketChannel.open()
          .bind(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
              Multiplexer.MOST_CONNECTIONS);

  Door() throws IOException {}

  ProxyOptions proxy() {
    return new ProxyOptions()
        .setType(ProxyType.SOCKS5)
        .setHost(listener.socket().getInetAddress().getHostAddress())
        .setPort(listener.socket().getLocalPort())
        .setUsername("gateway")
        .setPassword(password);
  }

  boolean isOpen() {
    return listener.isOpen();
  }

  /** Returns when the door has been closed. */
  void serve(Receiver receiver) {
    while (isOpen()) {
      try {
        admit(listener.accept(), receiver);
      } catch (IOException expected) {
        // The caller has gone, or the door has been closed.
      }
    }
  }

  static void reply(SocketChannel caller, boolean connected) {
    try {
      caller.write(
          ByteBuffer.wrap(
              new byte[] {VERSION, (byte) (connected ? 0 : 1), 0, 1, 0, 0, 0, 0, 0, 0}));
    } catch (IOException expected) {
      // The tunnel finds that the caller has gone.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void admit(SocketChannel caller, Receiver receiver) throws IOException {
    try {
      greet(caller.socket());
      receiver.receive(caller);
    } catch (IOException e) {
      caller.close();
    }
  }

  private void greet(Socket caller) throws IOException {
    caller.setSoTimeout(PATIENCE_MILLIS);
    DataInputStream in = new DataInputStream(caller.getInputStream());
    in.skipNBytes(1);
    counted(in); // the methods
    caller.getOutputStream().write(new byte[] {VERSION, BY_PASSWORD});
    in.skipNBytes(1);
    counted(in); // the user
    if (!MessageDigest.isEqual(password.getBytes(UTF_8), counted(in))) {
      throw new ProtocolException("the password is wrong");
    }
    caller.getOutputStream().write(new byte[] {1, 0});
    // The door has one destination, so the address and the port are passed over.
    in.skipNBytes(3);
    in.skipNBytes((in.readByte() == TO_A_NAME ? in.readUnsignedByte() : 4) + 2L);
  }

  private static byte[] counted(DataInputStream in) throws IOException {
    return in.readNBytes(in.readUnsignedByte());
  }
}
