package dev.slipway.site;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks Slurm about all of a login's jobs at once, and not at all when there are none. */
final class PollWorker implements Worker {
  /**
   * How long accounting, or the job's own record, may call a job alive that the controller has
   * dropped.
   */
  private static final Duration LAG = Duration.ofMinutes(2);

  /** How long a job may run on after Slurm has given up its node, whose slurmd may be back. */
  private static final Duration AFTER_NODE_FAILURE = Duration.ofSeconds(5);

  private static final int MOST_IDS = 5000;
  private static final Duration LONGEST_SEARCH = Duration.ofDays(90);

  private final LoginNode node;
  private final JobTracker tracker;
  private final LoginHealth health;
  private final Orphans orphans;
  private final LoginSettings settings;
  private final InstantSource clock;
  private Map<TrackedJob, Instant> absentSince = Map.of();
  private Instant nextPoll = Instant.MIN;

  PollWorker(
      LoginNode node,
      JobTracker tracker,
      LoginHealth health,
      Orphans orphans,
      LoginSettings settings,
      InstantSource clock) {
    this.node = node;
    this.tracker = tracker;
    this.health = health;
    this.orphans = orphans;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public boolean step() throws IOException {
    if (clock.instant().isBefore(nextPoll)) {
      return false;
    }
    List<JobTracker.Sought> sought = tracker.sought();
    List<OwnedRun> suspects = orphans.suspects();
    if (sought.isEmpty() && suspects.isEmpty()) {
      health.slurmAnswered(null);
      return false;
    }
    try {
      QueueSearch queue = node.queue();
      health.slurmAnswered(queue.error() != null ? queue.error() : takeIn(sought, queue));
      orphans.searched(suspects, queue);
    } finally {
      nextPoll = clock.instant().plus(settings.poll());
    }
    return true;
  }

  /** Returns the complaint of a search in accounting that failed. */
  private @Nullable String takeIn(List<JobTracker.Sought> sought, QueueSearch queue)
      throws IOException {
    List<JobTracker.Sought> absent = new ArrayList<>();
    for (JobTracker.Sought one : sought) {
      List<QueueEntry> entries = queue.of(one.inSlurm());
      if (!entries.isEmpty()) {
        report(one, new Listing(entries, queue.takenAt(), false), false);
      } else if (absent.size() < MOST_IDS) {
        absent.add(one);
      }
    }
    return absent.isEmpty() ? null : searchAccounting(absent, queue.takenAt());
  }

  private @Nullable String searchAccounting(List<JobTracker.Sought> absent, Instant takenAt)
      throws IOException {
    QueueSearch accounted = accounting(absent, takenAt);
    if (accounted.error() != null && !accounted.siteHasNoAccounting()) {
      return accounted.error();
    }
    Map<TrackedJob, Instant> since = new HashMap<>();
    for (JobTracker.Sought one : absent) {
      Instant first = absentSince.getOrDefault(one.job(), takenAt);
      since.put(one.job(), first);
      List<QueueEntry> entries = accounted.of(one.inSlurm());
      // The search may have waited long for the controller, and the job have started meanwhile.
      JobRecord record =
          requireNonNullElse(tracker.record(one.job().directory.key()), one.record());
      boolean overdue = takenAt.isAfter(first.plus(LAG));
      if (overdue || !seemsAlive(record, entries)) {
        List<QueueEntry> ended = entries.stream().filter(QueueEntry::ended).toList();
        report(one, new Listing(ended, takenAt, accounted.error() == null), overdue);
      }
    }
    absentSince = since;
    return null;
  }

  /** A node failure is left to a later poll for as long as the job may yet record its own end. */
  private void report(JobTracker.Sought one, Listing listing, boolean overdue) {
    if (!listing.any(entry -> nodeHasJustFailed(entry, listing.takenAt()))) {
      tracker.found(one, listing, overdue);
    }
  }

  /** The controller's clock may be ahead of the login node's. */
  private static boolean nodeHasJustFailed(QueueEntry entry, Instant now) {
    Instant end = entry.end();
    return entry.lostItsNode()
        && end != null
        && Duration.between(end, now).abs().compareTo(AFTER_NODE_FAILURE) < 0;
  }

  /** A job that a crashed controller has forgotten runs on, and may yet record its own end. */
  private static boolean seemsAlive(JobRecord record, List<QueueEntry> accounted) {
    return accounted.isEmpty()
        ? record.seemsToRun()
        : !accounted.stream().allMatch(QueueEntry::ended);
  }

  /** By id where every id is known, as that is cheap; otherwise by time. */
  private QueueSearch accounting(List<JobTracker.Sought> absent, Instant now) throws IOException {
    List<String> ids = new ArrayList<>();
    Instant earliest = now;
    for (JobTracker.Sought one : absent) {
      JobRecord.Claim claim = one.record().claim();
      String winner = one.record().winner();
      if (winner != null) {
        ids.add(winner);
      } else if (claim != null && claim.answer() instanceof SbatchAnswer.Accepted accepted) {
        ids.add(accepted.jobId());
      }
      if (claim != null && claim.time().isAfter(Instant.EPOCH) && claim.time().isBefore(earliest)) {
        earliest = claim.time();
      }
    }
    // A damaged record must not have sacct refuse the search for all, or go through years of jobs.
    return ids.size() == absent.size() && ids.stream().allMatch(QueueEntry::isJobId)
        ? node.accounting(ids)
        : node.accounting(
            Collections.min(List.of(Duration.between(earliest, now), LONGEST_SEARCH)).plusDays(1));
  }
}
