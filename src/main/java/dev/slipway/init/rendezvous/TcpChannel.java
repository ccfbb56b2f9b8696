package dev.slipway.init.rendezvous;

import dev.slipway.init.posix.Tcp;
import dev.slipway.init.ranks.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rendezvous at the first task of the first host, on one of a few ports that all can work out.
 *
 * <p>A task sends its rank, and rank 0 the election's result as well. The answer is that result,
 * which the task acknowledges with a byte, or "later".
 */
final class TcpChannel implements Channel {
  static final String SHARING = "Tasks that share no home need " + Token.VARIABLE;

  private static final int PORTS = 8;
  private static final int FIRST_PATIENCE_MILLIS = 500;
  private static final int MOST_PATIENCE_MILLIS = 8000;

  private final Task task;
  private final Seal seal;
  private final List<String> hosts;
  private final List<Integer> ports = new ArrayList<>();

  /** The meeting never takes {@code reservedPort}, which the coordinator is to have. */
  TcpChannel(Task task, String token, List<String> hosts, int reservedPort) {
    this.task = task;
    this.hosts = hosts;
    seal = new Seal(task.run().key(), token);
    for (int i = 0; i < PORTS; i++) {
      ports.add(PortRange.MEETING.port(task.run().seed(), i));
    }
    ports.remove(Integer.valueOf(reservedPort));
  }

  @Override
  public void publish(String line, Deadline deadline) {
    exchange(line, deadline);
  }

  @Override
  public String fetch(Deadline deadline) {
    return exchange("", deadline);
  }

  private String exchange(String line, Deadline deadline) {
    if (task.node() == 0 && task.localRank() == 0) {
      return new MeetingPoint(task, seal, line).serve(ports, deadline);
    }

    int patience = FIRST_PATIENCE_MILLIS;
    Endpoint found = null;
    while (true) {
      for (Endpoint endpoint : found == null ? candidates() : List.of(found)) {
        String answer =
            ask(endpoint, "rank " + task.rank() + " " + line, deadline.millis(patience));
        found = answer == null ? null : endpoint;
        if (MeetingPoint.LATER.equals(answer)) {
          break;
        } else if (answer != null) {
          return answer.substring(MeetingPoint.DECIDED.length());
        }
      }
      patience = Math.min(MOST_PATIENCE_MILLIS, patience + patience / 4); // it may just be busy
      deadline.pause(
          found != null
              ? "rank 0 to bring the coordinator to the meeting point " + found
              : "the coordinator from rank 0: no meeting point of this run answers on "
                  + String.join(" or ", hosts)
                  + ", ports "
                  + ports
                  + "; is it running, and has it the same token? "
                  + SHARING);
    }
  }

  private List<Endpoint> candidates() {
    List<Endpoint> candidates = new ArrayList<>();
    for (String host : hosts) {
      for (int port : ports) {
        candidates.add(new Endpoint(host, port));
      }
    }
    return candidates;
  }

  /** The meeting point's answer, or null if whatever is there is not it. */
  private @Nullable String ask(Endpoint endpoint, String request, int millis) {
    long end = System.nanoTime() + millis * 1_000_000L;
    try (Tcp socket = Tcp.connect(endpoint.host(), endpoint.port(), millis)) {
      socket.write(seal.close(request));
      String line = "";
      while (!line.endsWith("\n")) {
        int left = (int) ((end - System.nanoTime()) / 1_000_000);
        String more = socket.isReady(Math.max(0, left)) ? socket.read(Seal.LONGEST_LINE) : "";
        if (more.isEmpty() || line.length() > Seal.LONGEST_LINE) {
          return null;
        }
        line += more;
      }
      String answer = seal.open(line);
      if (answer != null && answer.startsWith(MeetingPoint.DECIDED)) {
        socket.write("\n");
        return answer;
      }
      return MeetingPoint.LATER.equals(answer) ? answer : null;
    } catch (IOException e) {
      return null;
    }
  }
}
