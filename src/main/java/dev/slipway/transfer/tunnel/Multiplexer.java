package dev.slipway.transfer.tunnel;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One end of a tunnel, which joins local sockets to the other end's. The thread that reads the link
 * never waits to write, so the two ends cannot block each other.
 */
public final class Multiplexer {
  /** Sent with a request for a tunnel, so that a plugin of another release is told so. */
  public static final String VERSION = "2";

  /** The target that stands for where a service's replica listens. Any other is a port. */
  public static final String SERVICE = "service";

  public static final int MOST_CONNECTIONS = 512;

  private static final int SPARE_BYTES = 8 << 20;
  private static final Duration PING = Duration.ofSeconds(1);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  /** Connects to a target that the other end names. */
  public interface Connector {
    SocketChannel connect(String target) throws IOException;
  }

  /** Told how a connection has begun, before any of its bytes arrive. It must not wait. */
  public interface Opening {
    void settled(@Nullable String refusal);
  }

  private interface Loop {
    void run() throws IOException;
  }

  private final DataInputStream in;
  private final OutputStream out;
  private final Connector connector;
  private final Selector selector = Selector.open();
  private final ExecutorService threads = Executors.newCachedThreadPool(Multiplexer::daemon);
  private final BlockingQueue<IOException> failures = new LinkedBlockingQueue<>();
  private final Semaphore spareRoom = new Semaphore(SPARE_BYTES);
  private final Map<Integer, Strand> strands = new HashMap<>();
  private final Map<Integer, Opening> openings = new HashMap<>();
  private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
  private volatile long heardAt = System.nanoTime();
  private int lastId;

  /** The end on the node. */
  public Multiplexer(InputStream in, OutputStream out, Connector connector) throws IOException {
    this.in = new DataInputStream(new BufferedInputStream(in, Packet.LONGEST));
    this.out = out;
    this.connector = connector;
  }

  /** The end that opens connections, and takes none. */
  public Multiplexer(InputStream in, OutputStream out) throws IOException {
    this(
        in,
        out,
        target -> {
          throw new ConnectException("this end takes no connections");
        });
  }

  /**
   * Carries connections until the link ends, and returns why it has. The caller closes the link.
   */
  public IOException run() throws InterruptedException {
    start(this::readLink);
    start(this::serveSockets);
    try {
      IOException failure;
      while ((failure = failures.poll(PING.toMillis(), TimeUnit.MILLISECONDS)) == null) {
        if (silence().compareTo(LONGEST_SILENCE) > 0) {
          return new SocketTimeoutException("the other end of the tunnel is silent");
        }
        send(new Packet(Packet.Kind.PING, 0, ""));
      }
      return failure;
    } finally {
      closeAll();
    }
  }

  /** How long nothing has been heard. The other end speaks every second. */
  public Duration silence() {
    return Duration.ofNanos(System.nanoTime() - heardAt);
  }

  /** Takes the socket over, and joins it to a target on the node. */
  public synchronized void open(SocketChannel socket, String target, Opening opening)
      throws IOException {
    int id = ++lastId;
    try {
      add(id, socket);
    } catch (IOException e) {
      try (socket) {
        opening.settled(String.valueOf(e.getMessage()));
      }
      return;
    }
    openings.put(id, opening);
    send(new Packet(Packet.Kind.OPEN, id, target));
  }

  private synchronized Strand add(int id, SocketChannel socket) throws IOException {
    if (!selector.isOpen() || strands.size() >= MOST_CONNECTIONS) {
      throw new ConnectException(
          selector.isOpen()
              ? MOST_CONNECTIONS + " connections are open already"
              : "the tunnel has ended");
    }
    Strand strand = new Strand(id, socket, selector, this::send, spareRoom);
    strands.put(id, strand);
    return strand;
  }

  private void readLink() throws IOException {
    while (true) {
      Packet packet = Packet.read(in);
      heardAt = System.nanoTime();
      if (packet.kind() == Packet.Kind.OPEN) {
        threads.execute(() -> accept(packet.stream(), packet.text()));
      } else {
        deliver(packet);
      }
    }
  }

  private synchronized void deliver(Packet packet) throws ProtocolException {
    Opening opening = openings.remove(packet.stream());
    if (opening != null) {
      opening.settled(packet.kind() == Packet.Kind.ACCEPT ? null : packet.text());
    }
    Strand strand = strands.get(packet.stream());
    if (strand != null) {
      strand.receive(packet);
      strands.compute(packet.stream(), Multiplexer::unlessClosed);
    }
  }

  private void accept(int id, String target) {
    try {
      SocketChannel socket = connector.connect(target);
      try {
        join(id, socket);
      } catch (IOException e) {
        socket.close();
        throw e;
      }
    } catch (IOException e) {
      send(new Packet(Packet.Kind.REFUSE, id, String.valueOf(e.getMessage())));
    }
  }

  private synchronized void join(int id, SocketChannel socket) throws IOException {
    Strand strand = add(id, socket);
    Packet accepted = new Packet(Packet.Kind.ACCEPT, id, "");
    send(accepted);
    strand.receive(accepted);
  }

  private void serveSockets() throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(Packet.LONGEST);
    while (true) {
      selector.select();
      byte[] batch = serveReady(buffer);
      if (batch.length > 0) {
        out.write(batch);
        out.flush();
      }
    }
  }

  private synchronized byte[] serveReady(ByteBuffer buffer) {
    for (SelectionKey key : selector.selectedKeys()) {
      Integer id = (Integer) key.attachment();
      Strand strand = strands.get(id);
      if (strand != null) {
        strand.serve(buffer);
        strands.compute(id, Multiplexer::unlessClosed);
      }
    }
    selector.selectedKeys().clear();
    byte[] batch = unsent.toByteArray();
    unsent.reset();
    return batch;
  }

  private synchronized void send(Packet packet) {
    if (unsent.size() == 0) {
      selector.wakeup();
    }
    packet.appendTo(unsent);
  }

  private synchronized void closeAll() {
    openings.values().forEach(opening -> opening.settled("the tunnel has ended"));
    openings.clear();
    strands.values().forEach(Strand::close);
    threads.shutdown();
    try {
      selector.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void start(Loop loop) {
    threads.execute(
        () -> {
          try {
            loop.run();
          } catch (IOException | RuntimeException e) {
            failures.add(e instanceof IOException failure ? failure : new IOException(e));
          }
        });
  }

  private static @Nullable Strand unlessClosed(Integer id, @Nullable Strand strand) {
    return strand == null || strand.isClosed() ? null : strand;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "slipway-tunnel");
    thread.setDaemon(true);
    return thread;
  }
}
