package dev.slipway.service;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmServiceSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServicePlanTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  /**
   * A replica is its revision, a colon and its state; the current revision is b. Each has waited 10
   * minutes, and has a limit of 12 hours; "ready/45" has 45 minutes left.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | false |                                  | submit 1 b, submit 2 b
          1 | false | b:queued                         |
          1 | false | b:ready                          |
          1 | false | b:new                            | ready 1
          1 | false | b:ready/60                       |
          1 | false | b:ready/45                       | submit 2 b
          1 | false | b:ready/45 b:queued              |
          1 | false | b:ready/45 b:starting            |
          1 | false | b:ready/45 b:ready               | drain 1
          1 | false | b:draining b:ready               |
          1 | false | b:drained b:ready                | cancel 1
          1 | false | b:overdue b:ready                | cancel 1
          1 | false | b:starting/5                     |
          2 | false | b:ready/90 b:ready/90            | submit 3 b
          2 | false | b:ready/90 b:ready/90 b:queued   |
          2 | false | b:ready/20 b:ready/20 b:queued   | submit 4 b
          2 | false | b:ready/90 b:ready               |
          2 | false | a:ready a:ready                  | submit 3 b
          2 | false | a:ready a:ready b:starting       |
          2 | false | a:ready a:ready b:ready          | drain 2
          2 | false | a:ready a:draining b:ready       |
          2 | false | a:ready a:served b:ready         | submit 4 b
          1 | false | a:ready/45 b:starting            | submit 3 a
          1 | false | a:served b:starting              | submit 3 a
          1 | false | a:ready c:starting               | drain 2, submit 3 b
          1 | false | a:starting                       | drain 1, submit 2 b
          1 | false | a:ready b:failed/0               |
          1 | false | b:failed/6                       | submit 2 b
          1 | false | b:failed/60 b:failed/6           |
          1 | false | b:unready                        |
          1 | false | b:sick                           | submit 2 b
          1 | false | b:sick b:ready                   | drain 1
          1 | false | b:draining b:draining            | submit 3 b
          1 | false | b:ready b:queued                 | drain 2
          0 | false | a:ready b:queued                 | drain 1, drain 2
          1 | true  | b:ready/1                        |
          1 | true  | a:ready                          | drain 1
          1 | true  | a:drained                        | cancel 1
          1 | true  | a:served                         | submit 2 b
          """)
  void decides(int desired, boolean recreates, String replicas, String moves) {
    List<Replica> all = new ArrayList<>();
    for (String text : replicas == null ? new String[0] : replicas.split(" ", -1)) {
      all.add(replica(all.size() + 1, text.split("[:/]", -1)));
    }
    assertThat(
            ServicePlan.next(desired, "b", recreates, all, NOW).stream()
                .map(ServicePlanTest::text)
                .collect(joining(", ")))
        .isEqualTo(Objects.toString(moves, ""));
  }

  @Test
  void oldJobsAreForgottenButNotTheLastThatServed() {
    List<Replica> all = new ArrayList<>(List.of(replica(1, "a", "served")));
    IntStream.rangeClosed(2, 10).forEach(number -> all.add(replica(number, "b", "failed", "0")));
    assertThat(ServicePlan.next(0, "b", false, all, NOW)).containsExactly(new Move.Forget("2"));
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, 0, 1",
    "1, 17, 0, 2",
    "1, 999, 0, 4",
    "3, 0, 899, 3",
    "3, 16, 900, 1",
    "3, 0, 900, 0",
    "3, , 900, 3"
  })
  void scales(int replicas, Integer load, int quietSeconds, int expected) {
    SlurmServiceSpec spec =
        new SlurmServiceSpec(
            1, new SlurmServiceSpec.Scaling(0, 4, 16, 900), 80, null, true, null, null, 600, null);
    assertThat(new Scale(replicas, NOW.minusSeconds(quietSeconds)).next(spec, load, NOW).replicas())
        .isEqualTo(expected);
  }

  @Test
  void aReplicaIsDrainedOnlyOnceEveryGatewaySaysSoAndCallersGoToThoseThatServe() {
    GatewayView view =
        new GatewayView(
            "uid",
            List.of(
                report(
                    "serving",
                    false,
                    Map.of("old", Replica.Health.DRAINED, "new", Replica.Health.READY)),
                report(
                    "stopping",
                    true,
                    Map.of("old", Replica.Health.UNKNOWN, "new", Replica.Health.READY)),
                report("starting", false, Map.of("old", Replica.Health.DRAINED))));
    assertThat(view.health("old")).isEqualTo(Replica.Health.UNKNOWN);
    assertThat(view.addresses(20_000)).containsExactly("serving");
    assertThat(new GatewayView("uid", List.of()).health("old")).isEqualTo(Replica.Health.UNKNOWN);
  }

  private static GatewayReport report(
      String address, boolean stopping, Map<String, Replica.Health> replicas) {
    return new GatewayReport(
        address, stopping, Map.of("uid", new GatewayReport.Traffic(20_000, 0, replicas, Map.of())));
  }

  private static Replica replica(int number, String... words) {
    int amount = words.length > 2 ? Integer.parseInt(words[2]) : 700;
    Instant deadline = NOW.plus(Duration.ofMinutes(amount));
    Instant started = deadline.minus(Duration.ofHours(12));
    ReplicaBuilder ready =
        ReplicaBuilder.builder()
            .name("" + number)
            .number(number)
            .revision(words[0])
            .created(started.minusSeconds(600))
            .started(started)
            .running(true)
            .deadline(deadline)
            .readyAt(started.plusSeconds(60))
            .health(Replica.Health.READY);
    ReplicaBuilder unready = ReplicaBuilder.builder(ready.build()).health(Replica.Health.UNKNOWN);
    ReplicaBuilder changed =
        switch (words[1]) {
          case "ready" -> ready;
          case "new" -> ready.readyAt(null);
          case "unready" -> unready;
          case "sick" -> ready.health(Replica.Health.SICK);
          case "starting" -> unready.readyAt(null);
          case "queued" ->
              unready.readyAt(null).running(false).started(null).deadline(null).created(NOW);
          case "draining" -> unready.drainingSince(NOW);
          case "overdue" -> unready.drainingSince(NOW.minusSeconds(601));
          case "drained" -> ready.drainingSince(NOW).health(Replica.Health.DRAINED);
          case "served" -> unready.running(false).deadline(null).ended(NOW);
          case "failed" ->
              unready
                  .running(false)
                  .deadline(null)
                  .readyAt(null)
                  .failed(true)
                  .ended(NOW.minusSeconds(amount));
          default -> throw new IllegalArgumentException(words[1]);
        };
    return changed.build();
  }

  private static String text(Move move) {
    return move instanceof Move.Submit submit
        ? "submit " + submit.number() + " " + submit.revision()
        : move.toString()
            .replaceAll("(?:Note)?(\\w+)\\[job=(.*)]", "$1 $2")
            .toLowerCase(Locale.ROOT);
  }
}
