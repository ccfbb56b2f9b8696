package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;

/** The state directory's slow work: copying and mending the init, and retention. */
final class UpkeepWorker implements Worker {
  private static final Duration SWEEP = Duration.ofHours(1);

  private final LoginNode node;
  private final LoginHealth health;
  private final Orphans orphans;
  private final LoginSettings settings;
  private final LoginListener listener;
  private final InstantSource clock;
  private final Backoff backoff;
  private boolean sourcesDue;
  private Instant nextSweep = Instant.MIN;

  UpkeepWorker(
      LoginNode node,
      LoginHealth health,
      Orphans orphans,
      LoginSettings settings,
      LoginListener listener,
      InstantSource clock) {
    this.node = node;
    this.health = health;
    this.orphans = orphans;
    this.settings = settings;
    this.listener = listener;
    this.clock = clock;
    backoff = new Backoff(clock);
  }

  @Override
  public boolean step() throws IOException {
    if (health.lacksInit() && backoff.isOver()) {
      try {
        installInit();
        backoff.reset();
      } catch (UnfitAccount e) {
        backoff.failed();
        health.initCopied(e.blocker());
      } catch (IOException e) {
        backoff.failed();
        throw e;
      }
    }
    boolean due = clock.instant().isAfter(nextSweep);
    sourcesDue |= due;
    // First, since the sweep removes the marks that say when runs were deleted.
    Set<String> named = sourcesDue ? listener.namedSnapshots() : null;
    if (named != null) {
      sourcesDue = false;
      node.sweepSources(requireNonNull(health.facts()), settings.retentionDays(), named);
    }
    if (due) {
      if (!nextSweep.equals(Instant.MIN)) {
        health.probeAgain();
      }
      nextSweep = clock.instant().plus(SWEEP);
      SiteFacts facts = requireNonNull(health.facts());
      node.sweep(facts, settings.retentionDays());
      orphans.search(facts.stateDir());
    }
    return false;
  }

  /** Waits for a copy that is under way, and makes one if there is still none. */
  synchronized void installInit() throws IOException {
    if (!health.prepared()) {
      node.installInit(requireNonNull(health.facts()));
      health.initCopied(null);
    }
  }
}
