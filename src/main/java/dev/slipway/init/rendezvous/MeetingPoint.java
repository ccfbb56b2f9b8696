package dev.slipway.init.rendezvous;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.posix.Tcp;
import dev.slipway.init.ranks.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The listening side of {@link TcpChannel}: one thread, until every task has the election's result.
 */
final class MeetingPoint {
  static final String LATER = "later";
  static final String DECIDED = "decided ";

  private static final int BACKLOG = 4096;
  private static final int MOST_VISITS = 256;
  private static final int ADMITTED_AT_ONCE = 16;
  private static final int RANKS_NAMED = 8;

  private final Task task;
  private final Seal seal;
  private final BitSet missing = new BitSet();
  private final Map<Tcp, Visit> visits = new LinkedHashMap<>();
  private String elected;
  private boolean turnedAway;

  private static final class Visit {
    String request = "";
    int answeredRank = -1;
  }

  /** {@code elected} is empty unless this task is rank 0. */
  MeetingPoint(Task task, Seal seal, String elected) {
    this.task = task;
    this.seal = seal;
    this.elected = elected;
    missing.set(0, task.worldSize());
    missing.clear(task.rank());
  }

  String serve(List<Integer> ports, Deadline deadline) {
    try (Tcp listener = listen(ports)) {
      while (!missing.isEmpty()) {
        if (deadline.passed()) {
          deadline.check(
              absentees()
                  + " at the meeting point on "
                  + task.nodeName()
                  + (turnedAway
                      ? ", where a visitor had another token. " + TcpChannel.SHARING
                      : ""));
        }
        List<Tcp> watched = new ArrayList<>(visits.keySet());
        watched.add(listener);
        for (Tcp ready : Tcp.ready(watched, deadline.millis(Integer.MAX_VALUE))) {
          Visit visit = visits.get(ready);
          if (visit == null) {
            admit(listener);
          } else if (!stays(ready, visit)) {
            dismiss(ready);
          }
        }
      }
      return elected;
    } catch (IOException e) {
      throw new InitFailure("the meeting point failed", e);
    }
  }

  private Tcp listen(List<Integer> ports) throws IOException {
    IOException last = null;
    for (int port : ports) {
      try {
        return Tcp.listen(port, task.nodes() == 1, BACKLOG);
      } catch (IOException e) {
        last = e;
      }
    }
    throw new IOException(
        "its ports " + ports + " are all busy; give --rendezvous a directory", last);
  }

  /** When there is no room, the oldest visitor goes; if it was a task, it comes again. */
  private void admit(Tcp listener) throws IOException {
    for (int i = 0; i < ADMITTED_AT_ONCE && listener.isReady(0); i++) {
      if (visits.size() == MOST_VISITS) {
        dismiss(visits.keySet().iterator().next());
      }
      visits.put(listener.accept(), new Visit());
    }
  }

  /** Reads from a visitor and acts on it, and returns whether more is to come. */
  private boolean stays(Tcp visitor, Visit visit) {
    try {
      String more = visitor.read(Seal.LONGEST_LINE);
      if (more.isEmpty()) {
        return false;
      }
      if (visit.answeredRank >= 0) {
        missing.clear(visit.answeredRank);
        return false;
      }
      visit.request += more;
      return more.endsWith("\n")
          ? answer(visitor, visit)
          : visit.request.length() < Seal.LONGEST_LINE;
    } catch (IOException e) {
      return false;
    }
  }

  private boolean answer(Tcp visitor, Visit visit) throws IOException {
    String request = seal.open(visit.request);
    turnedAway |= request == null;
    String[] words = request == null ? new String[0] : request.split(" ", 3);
    long rank = words.length == 3 && words[0].equals("rank") ? Numbers.orNone(words[1]) : -1;
    if (rank < 0 || rank >= task.worldSize()) {
      return false;
    }
    if (rank == 0 && elected.isEmpty()) {
      elected = words[2];
    }
    visitor.write(seal.close(elected.isEmpty() ? LATER : DECIDED + elected));
    visit.answeredRank = (int) rank;
    return !elected.isEmpty();
  }

  private void dismiss(Tcp visitor) throws IOException {
    visits.remove(visitor);
    visitor.close();
  }

  private String absentees() {
    if (elected.isEmpty()) {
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
