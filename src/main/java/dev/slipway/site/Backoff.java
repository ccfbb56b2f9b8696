package dev.slipway.site;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;

/** When to try again what keeps failing: soon at first, and then every 15 s. */
final class Backoff {
  private static final Duration LONGEST = Duration.ofSeconds(15);

  private final InstantSource clock;
  private Duration wait = Duration.ZERO;
  private Instant next = Instant.MIN;

  Backoff(InstantSource clock) {
    this.clock = clock;
  }

  synchronized boolean isOver() {
    return !clock.instant().isBefore(next);
  }

  synchronized void failed() {
    wait = Collections.min(List.of(wait.multipliedBy(2).plusMillis(500), LONGEST));
    next = clock.instant().plus(wait);
  }

  synchronized void reset() {
    wait = Duration.ZERO;
    next = Instant.MIN;
  }
}
