package dev.slipway.transfer.tunnel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class MultiplexerTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<Socket> served = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> refusals = new LinkedBlockingQueue<>();
  private final List<SocketChannel> sockets = new CopyOnWriteArrayList<>();
  private List<SocketChannel> link;
  private Multiplexer near;

  @BeforeEach
  void open() throws IOException {
    link = pair();
    near =
        new Multiplexer(
            link.get(0).socket().getInputStream(), link.get(0).socket().getOutputStream());
    Multiplexer far =
        new Multiplexer(
            link.get(1).socket().getInputStream(),
            link.get(1).socket().getOutputStream(),
            target -> {
              if (!target.equals("80")) {
                throw new ConnectException("nothing on " + target);
              }
              List<SocketChannel> ends = pair();
              served.add(ends.get(1).socket());
              return ends.get(0);
            });
    threads.submit(near::run);
    threads.submit(far::run);
  }

  @AfterEach
  void close() throws IOException {
    threads.shutdownNow();
    for (SocketChannel socket : sockets) {
      socket.close();
    }
  }

  @Test
  void bytesArriveWholeBesideAReaderThatHasStalledAndAHalfCloseIsPassedOn() throws Exception {
    byte[] bytes = new byte[30 << 20];
    new Random(1).nextBytes(bytes);
    connect("80");
    Socket flooding = served.take();
    Future<?> stalled = threads.submit(() -> send(flooding, bytes));
    Socket client = connect("80");
    Socket server = served.take();

    threads.submit(() -> send(client, bytes));
    assertThat(Arrays.equals(server.getInputStream().readAllBytes(), bytes)).isTrue();
    send(server, new byte[] {7});

    assertThat(client.getInputStream().readAllBytes()).containsExactly(7);
    assertThat(stalled).isNotDone();
  }

  @Test
  void aRefusalGivesItsReason() throws Exception {
    connect("9");
    assertThat(refusals.take()).isEqualTo("nothing on 9");
  }

  @Test
  void aLostLinkIsAnErrorAndNoEndOfData() throws Exception {
    Socket client = connect("80");
    served.take().getOutputStream().write(1);
    assertThat(client.getInputStream().read()).isOne();

    link.get(1).close();

    assertThatThrownBy(() -> client.getInputStream().read()).hasMessageContaining("reset");
  }

  @Test
  void aCallerThatHasGoneEndsAnEndlessAnswer() throws Exception {
    Socket client = connect("80");
    Socket server = served.take();
    client.close();
    assertThatThrownBy(
            () -> {
              while (true) {
                server.getOutputStream().write(new byte[1 << 16]);
              }
            })
        .isInstanceOf(IOException.class);
  }

  @Test
  void pastItsLimitItRefusesAtOnce() throws Exception {
    for (int i = 0; i <= Multiplexer.MOST_CONNECTIONS; i++) {
      connect("80");
    }
    assertThat(refusals).containsExactly("512 connections are open already");
  }

  private Socket connect(String target) throws IOException {
    List<SocketChannel> ends = pair();
    near.open(
        ends.get(0), target, refusal -> Optional.ofNullable(refusal).ifPresent(refusals::add));
    return ends.get(1).socket();
  }

  private static boolean send(Socket socket, byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
    socket.shutdownOutput();
    return true;
  }

  private List<SocketChannel> pair() throws IOException {
    try (ServerSocketChannel listener =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      List<SocketChannel> ends =
          List.of(SocketChannel.open(listener.getLocalAddress()), listener.accept());
      sockets.addAll(ends);
      return ends;
    }
  }
}
