package dev.slipway.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real plan against a queue whose waits vary by half, over twenty time limits. */
class ServiceSimulationTest {
  private static final Duration LIMIT = Duration.ofHours(12);
  private static final Duration LOAD = Duration.ofMinutes(4);
  private static final Duration STEP = Duration.ofSeconds(60);

  private final Map<String, Replica> jobs = new TreeMap<>();
  private final Map<String, Instant> starts = new HashMap<>();
  private Instant now = Instant.EPOCH;

  @ParameterizedTest
  @CsvSource({"1, PT5S", "1, PT10M", "4, PT10M", "8, PT10M", "2, PT2H", "1, PT5H"})
  void whileAWaitFitsInTheLimitNoReplicaIsEverMissing(int desired, Duration wait) {
    Shares shares = play(desired, wait);
    System.out.printf(
        "%d replicas, waits of %s: %.2f%% overlap%n", desired, wait, 100 * shares.overlap());
    assertThat(shares.missing()).isZero();
    assertThat(shares.overlap()).isLessThan(0.05);
  }

  @ParameterizedTest
  @CsvSource({"1, P1D, 0.65", "2, P3D, 0.9"})
  void withWaitsOfDaysItServesWhenItCan(int desired, Duration wait, double mostMissing) {
    assertThat(play(desired, wait).missing()).isBetween(0.01, mostMissing);
  }

  /** Both are parts of the time that was wanted, from when all replicas were first ready. */
  private record Shares(double missing, double overlap) {}

  private Shares play(int desired, Duration wait) {
    Random random = new Random(desired + wait.toSeconds());
    long wanted = 0;
    long missing = 0;
    long overlap = 0;
    for (;
        now.isBefore(Instant.EPOCH.plus(LIMIT.plus(wait).multipliedBy(20)));
        now = now.plus(STEP)) {
      jobs.replaceAll((name, job) -> advance(job));
      for (Move move : ServicePlan.next(desired, "a", false, List.copyOf(jobs.values()), now)) {
        carryOut(move, wait.multipliedBy(50 + random.nextInt(100)).dividedBy(100));
      }
      long ready = jobs.values().stream().filter(Replica::isReady).count();
      assertThat(jobs.values().stream().filter(Replica::isLive).count())
          .isLessThanOrEqualTo(2L * desired);
      if (wanted > 0 || ready == desired) {
        wanted += desired;
        missing += Math.max(0, desired - ready);
        overlap += Math.max(0, jobs.values().stream().filter(Replica::running).count() - desired);
      }
    }
    return new Shares((double) missing / wanted, (double) overlap / wanted);
  }

  private Replica advance(Replica job) {
    Instant start = starts.get(job.name());
    ReplicaBuilder next = ReplicaBuilder.builder(job);
    if (!job.isLive()) {
      return job;
    } else if (job.stopping() || !now.isBefore(start.plus(LIMIT))) {
      next.running(false).deadline(null).ended(now);
    } else if (job.drainingSince() != null) {
      next.health(Replica.Health.DRAINED);
    } else if (!now.isBefore(start)) {
      next.running(true).started(start).deadline(start.plus(LIMIT));
      next.health(now.isBefore(start.plus(LOAD)) ? Replica.Health.UNKNOWN : Replica.Health.READY);
    }
    return next.build();
  }

  private void carryOut(Move move, Duration wait) {
    if (move instanceof Move.Submit submit) {
      String name = "" + submit.number();
      assertThat(starts.put(name, now.plus(wait))).isNull();
      jobs.put(
          name,
          ReplicaBuilder.builder()
              .name(name)
              .number(submit.number())
              .revision("a")
              .created(now)
              .health(Replica.Health.UNKNOWN)
              .build());
    } else if (move instanceof Move.NoteReady ready) {
      change(ready.job(), job -> job.readyAt(now));
    } else if (move instanceof Move.Drain drain) {
      change(drain.job(), job -> job.drainingSince(now));
    } else if (move instanceof Move.Cancel cancel) {
      change(cancel.job(), job -> job.stopping(true));
    } else if (move instanceof Move.Forget forget) {
      jobs.remove(forget.job());
    }
  }

  private void change(String name, UnaryOperator<ReplicaBuilder> change) {
    jobs.put(name, change.apply(ReplicaBuilder.builder(jobs.get(name))).build());
  }
}
