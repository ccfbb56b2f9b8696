package dev.slipway.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a service submits, drains and cancels next. It keeps nothing from one call to the next. */
public final class ServicePlan {
  /** A WebSocket may never end by itself. */
  static final Duration LONGEST_DRAIN = Duration.ofMinutes(10);

  private static final int KEPT_JOBS = 8;
  private static final Duration FIRST_BACK_OFF = Duration.ofSeconds(5);
  private static final Duration FAILURES_COUNT = Duration.ofHours(2);

  private final int desired;
  private final String current;
  private final boolean recreates;
  private final List<Replica> all;
  private final Instant now;
  private final Renewals renewals;
  private final @Nullable Replica lastProven;

  /** The revision that is kept up: the last that was ready, until the current one has been. */
  private final String serving;

  private ServicePlan(
      int desired, String current, boolean recreates, List<Replica> all, Instant now) {
    this.desired = desired;
    this.current = current;
    this.recreates = recreates;
    this.all = all;
    this.now = now;
    renewals = new Renewals(all, now);
    lastProven =
        all.stream()
            .filter(Replica::hasServed)
            .max(Comparator.comparing(this::isCurrent).thenComparing(Replica::number))
            .orElse(null);
    serving = recreates || lastProven == null ? current : lastProven.revision();
  }

  /** The revision is that of the service's template now. */
  public static List<Move> next(
      int desired, String revision, boolean recreates, List<Replica> replicas, Instant now) {
    return new ServicePlan(desired, revision, recreates, replicas, now).moves();
  }

  private List<Move> moves() {
    List<Move> moves = new ArrayList<>();
    Set<Replica> kept = kept();
    for (Replica replica : all) {
      if (replica.isReady() && replica.readyAt() == null) {
        moves.add(new Move.NoteReady(replica.name()));
      }
      if (replica.isActive() && !kept.contains(replica)) {
        moves.add(new Move.Drain(replica.name()));
      } else if (isDrained(replica)) {
        moves.add(new Move.Cancel(replica.name()));
      }
    }
    int number = all.stream().mapToInt(Replica::number).max().orElse(0);
    for (String revision : toSubmit(kept)) {
      moves.add(new Move.Submit(++number, revision));
    }
    all.stream()
        .filter(replica -> !replica.isLive() && !replica.equals(lastProven))
        .sorted(Comparator.comparing(Replica::number).reversed())
        .skip(KEPT_JOBS)
        .forEach(replica -> moves.add(new Move.Forget(replica.name())));
    return moves;
  }

  /** Those that serve, those that are to take over from them, and the trial of a new template. */
  private Set<Replica> kept() {
    return Stream.of(
            best(desired, one -> recreates ? isCurrent(one) : one.hasServed()),
            best(desired, this::isFresh),
            best(isOnTrial() ? 1 : 0, this::isCurrent))
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }

  private List<String> toSubmit(Set<Replica> kept) {
    List<Replica> live = all.stream().filter(Replica::isLive).toList();
    List<String> revisions = new ArrayList<>();
    long places;
    if (recreates) {
      places = live.stream().allMatch(this::isCurrent) ? desired - live.size() : 0;
    } else {
      List<Replica> others = live.stream().filter(one -> !(isOnTrial() && isCurrent(one))).toList();
      long surge = Math.max(1, others.stream().filter(renewals::isUrgent).count());
      // A long drain must not hold up the replacement of a replica that has failed.
      places =
          Math.max(
              desired + Math.min(desired, surge) - others.size(),
              desired - others.stream().filter(kept::contains).count());
    }
    if (isOnTrial() && live.stream().noneMatch(this::isCurrent) && isRested(current)) {
      revisions.add(current);
    }
    int missing = desired - best(desired, this::isFresh).size();
    for (int i = 0; i < Math.min(missing, places) && isRested(serving); i++) {
      revisions.add(serving);
    }
    return revisions;
  }

  private List<Replica> best(int count, Predicate<Replica> among) {
    return all.stream()
        .filter(replica -> replica.isActive() && among.test(replica))
        .sorted(
            Comparator.comparing(Replica::isReady)
                .thenComparing(this::isFresh)
                .thenComparing(Replica::running)
                .thenComparing(replica -> requireNonNullElse(replica.deadline(), Instant.MAX))
                .reversed()
                .thenComparing(Replica::number))
        .limit(count)
        .toList();
  }

  private boolean isCurrent(Replica replica) {
    return replica.revision().equals(current);
  }

  private boolean isOnTrial() {
    return desired > 0 && !serving.equals(current);
  }

  /** Whether it needs no successor. */
  private boolean isFresh(Replica replica) {
    return replica.revision().equals(serving)
        && (recreates || !(renewals.isDue(replica) || replica.health() == Replica.Health.SICK));
  }

  private boolean isDrained(Replica replica) {
    Instant since = replica.drainingSince();
    return since != null
        && replica.isLive()
        && !replica.stopping()
        && (!replica.running()
            || replica.health() == Replica.Health.DRAINED
            || now.isAfter(since.plus(LONGEST_DRAIN)));
  }

  /** Each recent failure of a revision doubles the wait before its next job. */
  private boolean isRested(String revision) {
    List<Instant> failures =
        all.stream()
            .filter(replica -> replica.failed() && replica.revision().equals(revision))
            .map(replica -> requireNonNull(replica.ended()))
            .filter(ended -> ended.isAfter(now.minus(FAILURES_COUNT)))
            .toList();
    if (failures.isEmpty()) {
      return true;
    }
    int doublings = Math.min(failures.size(), KEPT_JOBS) - 1;
    return !now.isBefore(
        Collections.max(failures).plus(FIRST_BACK_OFF.multipliedBy(1L << doublings)));
  }
}
