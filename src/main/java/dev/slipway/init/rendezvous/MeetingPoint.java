package dev.slipway.init.rendezvous;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.ranks.Task;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The listening side of {@link TcpChannel}: one thread, until every task has the decision. */
final class MeetingPoint {
  static final String LATER = "later";
  static final String DECIDED = "decided ";

  private static final int BACKLOG = 4096;
  private static final int MOST_VISITS = 512;
  private static final int RANKS_NAMED = 8;

  private final Task task;
  private final Seal seal;
  private final BitSet missing = new BitSet();
  private final Map<SocketChannel, Visit> visits = new LinkedHashMap<>();
  private String decision;

  private static final class Visit {
    final ByteBuffer request = ByteBuffer.allocate(Seal.LONGEST_LINE);
    int answeredRank = -1;
  }

  /** The {@code decision} is empty unless this task is rank 0. */
  MeetingPoint(Task task, Seal seal, String decision) {
    this.task = task;
    this.seal = seal;
    this.decision = decision;
    missing.set(0, task.worldSize());
    missing.clear(task.rank());
  }

  String serve(List<Integer> ports, Deadline deadline) {
    try (Selector selector = Selector.open();
        ServerSocketChannel listener = listen(ports)) {
      listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      while (!missing.isEmpty()) {
        if (deadline.passed()) {
          deadline.check(absentees() + " at the meeting point on " + task.nodeName());
        }
        selector.select(deadline.millis(Integer.MAX_VALUE));
        for (SelectionKey key : selector.selectedKeys()) {
          if (key.channel() instanceof SocketChannel visitor) {
            attend(visitor);
          } else {
            admit(listener, selector);
          }
        }
        selector.selectedKeys().clear();
      }
      for (SocketChannel visitor : visits.keySet()) {
        visitor.close();
      }
      return decision;
    } catch (IOException e) {
      throw new InitFailure("the meeting point failed", e);
    }
  }

  private ServerSocketChannel listen(List<Integer> ports) throws IOException {
    InetAddress address = task.nodes() == 1 ? InetAddress.getLoopbackAddress() : null;
    for (int port : ports) {
      ServerSocketChannel listener = ServerSocketChannel.open();
      try {
        return listener.bind(new InetSocketAddress(address, port), BACKLOG);
      } catch (BindException e) {
        listener.close();
      }
    }
    throw new IOException("its ports " + ports + " are all busy; give --rendezvous a directory");
  }

  /** When there is no room, the oldest visitor goes; if it was a task, it comes again. */
  private void admit(ServerSocketChannel listener, Selector selector) throws IOException {
    SocketChannel visitor = listener.accept();
    if (visitor == null) {
      return;
    }
    if (visits.size() == MOST_VISITS) {
      dismiss(visits.keySet().iterator().next());
    }
    visits.put(visitor, new Visit());
    visitor.configureBlocking(false).register(selector, SelectionKey.OP_READ);
  }

  private void attend(SocketChannel visitor) throws IOException {
    Visit visit = visits.get(visitor);
    boolean stays;
    try {
      stays = visit != null && visitor.read(visit.request) > 0 && hear(visitor, visit);
    } catch (IOException e) {
      stays = false;
    }
    if (!stays) {
      dismiss(visitor);
    }
  }

  /** Acts on what has been read, and returns whether more is to come. */
  private boolean hear(SocketChannel visitor, Visit visit) throws IOException {
    if (visit.answeredRank >= 0) {
      missing.clear(visit.answeredRank);
      return false;
    }
    int length = visit.request.position();
    if (visit.request.get(length - 1) != '\n') {
      return visit.request.hasRemaining();
    }
    String request = seal.open(new String(visit.request.array(), 0, length - 1, ISO_8859_1));
    String[] words = request == null ? new String[0] : request.split(" ", 3);
    long rank = words.length == 3 && words[0].equals("rank") ? Numbers.orNone(words[1]) : -1;
    if (rank < 0 || rank >= task.worldSize()) {
      return false;
    }
    if (rank == 0 && decision.isEmpty()) {
      decision = words[2];
    }
    visitor.write(ByteBuffer.wrap(seal.close(decision.isEmpty() ? LATER : DECIDED + decision)));
    visit.answeredRank = (int) rank;
    visit.request.clear();
    return !decision.isEmpty();
  }

  private void dismiss(SocketChannel visitor) throws IOException {
    visits.remove(visitor);
    visitor.close();
  }

  private String absentees() {
    if (decision.isEmpty()) {
      return "rank 0 to bring the coordinator";
    }
    List<String> ranks = new ArrayList<>();
    for (int rank = missing.nextSetBit(0);
        rank >= 0 && ranks.size() < RANKS_NAMED;
        rank = missing.nextSetBit(rank + 1)) {
      ranks.add(Integer.toString(rank));
    }
    int more = missing.cardinality() - ranks.size();
    return "rank " + String.join(", ", ranks) + (more > 0 ? " and " + more + " more" : "");
  }
}
