package dev.slipway.attempt;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the watchdog found.
 *
 * @param progressed whether there had been any progress before the silence
 */
public record Hang(int silentSeconds, boolean progressed, List<Rank> ranks) {
  private static final int MOST_NAMED = 10;

  /** One task at the time. */
  public record Rank(int number, @Nullable String node, String log, State state) {}

  /** In the order in which they are likely to be the cause. */
  public enum State {
    STOPPED("is stopped", "are stopped"),
    SILENT("did not answer", "did not answer"),
    ENDED("has ended", "have ended"),
    WAITING("", "");

    private final String one;
    private final String many;

    State(String one, String many) {
      this.one = one;
      this.many = many;
    }
  }

  /** It names a rank only where one stands out. The log is that rank's, or else rank 0's. */
  TaskReports.Failure asFailure() {
    StringBuilder message =
        new StringBuilder(
            "no progress " + (progressed ? "for " : "in the first ") + silentSeconds + " s");
    Rank first = null;
    for (State state : List.of(State.STOPPED, State.SILENT, State.ENDED)) {
      List<Rank> found = ranks.stream().filter(rank -> rank.state == state).toList();
      if (!found.isEmpty()) {
        first = first == null ? found.get(0) : first;
        message.append("; ").append(describe(found, state));
      }
    }
    return first == null
        ? new TaskReports.Failure(
            null, null, null, ranks.isEmpty() ? null : ranks.get(0).log, message.toString())
        : new TaskReports.Failure(
            null, String.valueOf(first.number), first.node, first.log, message.toString());
  }

  private static String describe(List<Rank> found, State state) {
    if (found.size() == 1) {
      return "rank " + found.get(0).number + " on " + found.get(0).node + " " + state.one;
    }
    String numbers =
        found.stream()
            .limit(MOST_NAMED)
            .map(rank -> String.valueOf(rank.number))
            .collect(joining(", "));
    String more = found.size() > MOST_NAMED ? " and " + (found.size() - MOST_NAMED) + " more" : "";
    return "ranks " + numbers + more + " " + state.many;
  }
}
