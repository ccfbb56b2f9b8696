package dev.slipway.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When each replica needs a successor, by the queue waits and load times that have been seen. */
final class Renewals {
  private static final Duration LONGEST_MARGIN = Duration.ofMinutes(30);

  private final List<Replica> expiring;
  private final Duration takeOver;
  private final Instant now;

  Renewals(List<Replica> all, Instant now) {
    this.now = now;
    expiring =
        all.stream()
            .filter(one -> one.isActive() && one.hasServed() && one.deadline() != null)
            .sorted(Comparator.comparing(Renewals::deadline))
            .toList();
    // Too early costs little, since a replica goes as soon as its successor is ready.
    takeOver =
        longest(all, this::queueWait)
            .multipliedBy(2)
            .plus(longest(all, Renewals::loadTime).multipliedBy(3).dividedBy(2));
  }

  /** Whether its successor cannot wait for another replica's renewal to end. */
  boolean isUrgent(Replica replica) {
    return replica.hasServed()
        && replica.deadline() != null
        && !now.isBefore(deadline(replica).minus(lead(replica)));
  }

  /** Replicas that began together are renewed one at a time, so the first is due well ahead. */
  boolean isDue(Replica replica) {
    int first = expiring.indexOf(replica);
    return isUrgent(replica)
        || (first >= 0
            && now.isAfter(deadline(replica).minus(life(replica).dividedBy(2)))
            && IntStream.range(first, expiring.size())
                .anyMatch(
                    later ->
                        now.plus(lead(replica).multipliedBy(later - first + 1L))
                            .isAfter(deadline(expiring.get(later)))));
  }

  private Duration lead(Replica replica) {
    return takeOver.plus(Collections.min(List.of(life(replica).dividedBy(4), LONGEST_MARGIN)));
  }

  private static Duration life(Replica replica) {
    return Duration.between(
        requireNonNullElse(replica.started(), replica.created()), deadline(replica));
  }

  private static Instant deadline(Replica replica) {
    return requireNonNull(replica.deadline());
  }

  /** One that is still in the queue shows that the wait is at least so long. */
  private Duration queueWait(Replica replica) {
    boolean waiting = replica.isActive() && !replica.running() && !replica.hasServed();
    return between(replica.created(), waiting ? now : replica.started());
  }

  private static Duration loadTime(Replica replica) {
    return between(replica.started(), replica.readyAt());
  }

  private static Duration between(@Nullable Instant from, @Nullable Instant to) {
    return from == null || to == null ? Duration.ZERO : Duration.between(from, to);
  }

  private static Duration longest(List<Replica> all, Function<Replica, Duration> time) {
    return Stream.concat(Stream.of(Duration.ZERO), all.stream().map(time))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
