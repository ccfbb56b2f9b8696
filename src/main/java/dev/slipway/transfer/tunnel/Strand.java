package dev.slipway.transfer.tunnel;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * One connection of a tunnel, as one end sees it. Each direction sends only as much as the other
 * end has room for, so a slow reader holds up no other connection. The multiplexer's lock guards
 * it.
 */
final class Strand {
  static final int FIRST_WINDOW = 1 << 16;
  private static final int LARGEST_WINDOW = 1 << 20;

  private final int id;
  private final SelectionKey key;
  private final SocketChannel socket;
  private final Consumer<Packet> link;
  private final Semaphore spareRoom;
  private final Queue<ByteBuffer> unwritten = new ArrayDeque<>();
  private int credit;
  private int window = FIRST_WINDOW;
  private int held;
  private int written;
  private boolean endSent;
  private boolean endReceived;
  private boolean reset;
  private boolean deaf;

  /** It reads nothing until it is given credit. The semaphore counts bytes. */
  Strand(
      int id, SocketChannel socket, Selector selector, Consumer<Packet> link, Semaphore spareRoom)
      throws IOException {
    this.id = id;
    this.socket = socket;
    this.link = link;
    this.spareRoom = spareRoom;
    if (socket.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }
    key = socket.configureBlocking(false).register(selector, 0, id);
  }

  boolean isClosed() {
    return !socket.isOpen();
  }

  void receive(Packet packet) throws ProtocolException {
    switch (packet.kind()) {
      case ACCEPT -> credit += FIRST_WINDOW;
      case CREDIT -> credit += Integer.parseInt(packet.text());
      case END -> endReceived = true;
      case DATA -> {
        held += packet.bytes().length;
        if (held > window) {
          throw new ProtocolException("the other end of the tunnel sends more than it may");
        }
        unwritten.add(ByteBuffer.wrap(packet.bytes()));
      }
      default -> reset = true;
    }
    advance();
  }

  /** Does what the socket is ready for. */
  void serve(ByteBuffer buffer) {
    if (key.isValid() && key.isReadable() && isReading()) {
      read(buffer);
    }
    advance();
  }

  /**
   * Unless all has arrived, the local program gets an error, and cannot take a part for the whole.
   */
  void close() {
    if (isClosed()) {
      return;
    }
    try (socket) {
      if (!endReceived || !unwritten.isEmpty()) {
        socket.setOption(StandardSocketOptions.SO_LINGER, 0);
      }
    } catch (IOException expected) {
      // It is closed all the same.
    }
    spareRoom.release(window - FIRST_WINDOW);
    key.selector().wakeup();
  }

  private boolean isReading() {
    return credit > 0 && !endSent && !reset;
  }

  private void read(ByteBuffer buffer) {
    try {
      int count = socket.read(buffer.clear().limit(Math.min(credit, buffer.capacity())));
      if (count < 0) {
        endSent = true;
        link.accept(new Packet(Packet.Kind.END, id, ""));
      } else if (count > 0) {
        credit -= count;
        byte[] bytes = new byte[count];
        buffer.get(0, bytes);
        link.accept(new Packet(Packet.Kind.DATA, id, bytes));
      }
    } catch (IOException e) {
      abort();
    }
  }

  private void advance() {
    if (isClosed()) {
      return;
    }
    try {
      write();
    } catch (IOException e) {
      // A server may answer and close before it has read all, and its answer is still wanted.
      deaf = true;
    }
    if (deaf) {
      unwritten.clear();
    }
    if (deaf && endSent) {
      abort();
    } else if (unwritten.isEmpty() && (reset || (endSent && endReceived))) {
      close();
    } else {
      int wanted =
          (isReading() ? SelectionKey.OP_READ : 0)
              | (unwritten.isEmpty() ? 0 : SelectionKey.OP_WRITE);
      if (key.interestOps() != wanted) {
        key.interestOps(wanted).selector().wakeup();
      }
    }
  }

  private void write() throws IOException {
    for (ByteBuffer next = unwritten.peek(); next != null && !deaf; next = unwritten.peek()) {
      written += socket.write(next);
      if (next.hasRemaining()) {
        return;
      }
      unwritten.remove();
    }
    if (endReceived) {
      socket.shutdownOutput();
    } else if (written >= window / 2) {
      // A reader that keeps up gets a wider window, while the tunnel has room to spare.
      int growth = window < LARGEST_WINDOW && spareRoom.tryAcquire(window) ? window : 0;
      link.accept(new Packet(Packet.Kind.CREDIT, id, Integer.toString(written + growth)));
      window += growth;
      held -= written;
      written = 0;
    }
  }

  private void abort() {
    link.accept(new Packet(Packet.Kind.RESET, id, ""));
    close();
  }
}
