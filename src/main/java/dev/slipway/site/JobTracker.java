package dev.slipway.site;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.Listing;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of one login: what is known of each, and what is due to be done to it. */
final class JobTracker {
  /** The files of jobs that wait to be staged are in memory, up to so many bytes. */
  private static final long STAGING_BYTES = 32 << 20;

  private final Map<String, TrackedJob> byKey = new HashMap<>();
  private final Map<Lane, Set<TrackedJob>> waiting = new EnumMap<>(Lane.class);
  private final Map<Lane, FairQueue> turns = new EnumMap<>(Lane.class);
  private final Consumer<Lane> wake;
  private final LoginListener listener;
  private final InstantSource clock;

  /** What a lane does with the operations that it has taken. */
  interface Round {
    void carryOut(List<PendingOperation> operations) throws IOException;
  }

  /** A run that a search is about to look for. */
  record Sought(TrackedJob job, long epoch, JobRecord record) {
    /** The run by whose batch script Slurm knows it. */
    JobDirectory inSlurm() {
      JobRecord.Kept kept = record.kept();
      return kept == null
          ? job.directory
          : new JobDirectory(job.directory.stateDir(), kept.allocation());
    }
  }

  JobTracker(Consumer<Lane> wake, LoginListener listener, InstantSource clock) {
    this.wake = wake;
    this.listener = listener;
    this.clock = clock;
    for (Lane lane : Lane.values()) {
      waiting.put(lane, new LinkedHashSet<>());
      turns.put(lane, new FairQueue());
    }
  }

  synchronized RemoteState track(JobDirectory directory, boolean submitted) {
    return byKey.computeIfAbsent(directory.key(), key -> new TrackedJob(directory, submitted))
        .state;
  }

  /**
   * Replaces what is wanted for a run, unless it was decided from a remote state that is out of
   * date.
   */
  synchronized void want(String key, long version, @Nullable RemoteOperation operation) {
    TrackedJob job = byKey.get(key);
    if (job != null && job.state.version() == version) {
      job.wanted = operation;
      job.stagedBytes = operation instanceof RemoteOperation.Stage stage ? stage.bytes() : 0;
      schedule(job);
    }
  }

  synchronized @Nullable RemoteOperation wanted(String key) {
    TrackedJob job = byKey.get(key);
    return job == null ? null : job.wanted;
  }

  synchronized @Nullable JobRecord record(String key) {
    TrackedJob job = byKey.get(key);
    return job == null ? null : job.state.record();
  }

  synchronized boolean isEmpty() {
    return byKey.isEmpty();
  }

  synchronized boolean tracks(String key) {
    return byKey.containsKey(key);
  }

  /** Withdraws whatever is wanted for a run, and drops what is known of it. */
  synchronized void forget(String key) {
    TrackedJob job = byKey.remove(key);
    waiting.values().forEach(jobs -> jobs.remove(job));
  }

  /** Notes that these runs' directories have news. Keys that are not ours are passed over. */
  synchronized void stale(List<String> keys) {
    for (String key : keys) {
      TrackedJob job = byKey.get(key);
      if (job != null) {
        job.stale = true;
        schedule(job);
      }
    }
  }

  /** How many runs count against the limit of active jobs. */
  synchronized int active() {
    return (int)
        byKey.values().stream()
            .filter(job -> job.active && !job.isKept() && !job.needs(Lane.SUBMIT))
            .count();
  }

  synchronized Set<String> activeStateDirs() {
    return byKey.values().stream()
        .filter(job -> job.active)
        .map(job -> job.directory.stateDir())
        .collect(toSet());
  }

  /** A namespace with no job waiting always has room, so that none can crowd out another. */
  synchronized boolean hasRoomToStage(String namespace) {
    return waitingIn(Lane.STAGE).stream().mapToLong(job -> job.stagedBytes).sum() < STAGING_BYTES
        || waitingIn(Lane.STAGE).stream()
            .noneMatch(job -> job.directory.namespace().equals(namespace));
  }

  synchronized boolean anyWaiting(Lane lane) {
    return !waitingIn(lane).isEmpty();
  }

  /** Tells every run that waits in a lane why it does. */
  synchronized void block(Lane lane, BlockingCondition blocker) {
    for (TrackedJob job : waitingIn(lane)) {
      if (!blocker.equals(job.state.blocker())) {
        job.state = job.state.blockedBy(blocker);
        listener.stateChanged(job.directory.key());
      }
    }
  }

  /** Carries out up to {@code most} operations that are due, and says whether there were any. */
  boolean round(Lane lane, int most, Predicate<TrackedJob> which, Round round) throws IOException {
    List<PendingOperation> taken = take(lane, most, which);
    try {
      if (!taken.isEmpty()) {
        round.carryOut(taken);
      }
    } catch (IOException | RuntimeException e) {
      taken.forEach(this::abandon);
      throw e;
    }
    return !taken.isEmpty();
  }

  /** Ends an operation with its reply. The run's next one waits for the time of the pause. */
  synchronized void finish(PendingOperation pending, JobReply reply, Duration pause) {
    TrackedJob job = pending.job();
    if (reply instanceof JobReply.Made made) {
      publish(job, job.after(pending, made, clock.instant(), pause));
    } else if (reply instanceof JobReply.Busy busy) {
      putBack(pending);
      publish(job, job.afterBusy(busy, clock.instant().plus(pause)));
    } else {
      putBack(pending);
      schedule(job);
    }
  }

  synchronized void fetched(
      PendingOperation pending, RemoteOperation.Fetch fetch, LoginNode.FetchedFile file) {
    putBack(pending);
    publish(pending.job(), pending.job().state.fetched(fetch, file));
  }

  synchronized List<Sought> sought() {
    return byKey.values().stream()
        .filter(TrackedJob::polled)
        .map(job -> new Sought(job, job.epoch, requireNonNull(job.state.record())))
        .toList();
  }

  /** Takes in what a search found of a run. */
  synchronized void found(Sought sought, Listing listing, boolean overdue) {
    TrackedJob job = sought.job();
    if (job.epoch != sought.epoch()) {
      return;
    }
    job.overdue = overdue;
    Listing before = job.state.listing();
    if (job.unpublished == null
        && !job.busy
        && before != null
        && !listing.entries().isEmpty()
        && before.entries().equals(listing.entries())) {
      job.state = job.state.with(listing);
    } else {
      job.unpublished = listing;
      job.stale = true;
      schedule(job);
    }
  }

  /** One from each namespace in turn. */
  private synchronized List<PendingOperation> take(
      Lane lane, int most, Predicate<TrackedJob> which) {
    Instant now = clock.instant();
    Stream<TrackedJob> due =
        waitingIn(lane).stream().filter(job -> job.dueIn(lane, now) != null).filter(which);
    List<PendingOperation> taken = new ArrayList<>();
    for (TrackedJob job :
        requireNonNull(turns.get(lane)).pick(due, one -> one.directory.namespace(), most)) {
      taken.add(new PendingOperation(job, requireNonNull(job.dueIn(lane, now)), job.unpublished));
      job.unpublished = null;
      job.stale = false;
      job.busy = true;
    }
    return taken;
  }

  /** The records were not read, so whatever news there was is still to be read. */
  private static void putBack(PendingOperation pending) {
    TrackedJob job = pending.job();
    job.unpublished = job.unpublished != null ? job.unpublished : pending.listing();
    job.stale |= pending.listing() != null || pending.operation() instanceof RemoteOperation.Look;
    job.busy = false;
  }

  private synchronized void abandon(PendingOperation pending) {
    TrackedJob job = pending.job();
    if (job.busy) {
      publish(job, job.afterFailure(pending, clock.instant()));
    }
  }

  private void publish(TrackedJob job, RemoteState state) {
    job.state = state;
    job.wanted = null;
    job.busy = false;
    schedule(job);
    listener.stateChanged(job.directory.key());
  }

  private void schedule(TrackedJob job) {
    boolean tracked = job.equals(byKey.get(job.directory.key()));
    for (Lane lane : Lane.values()) {
      if (!tracked || !job.needs(lane)) {
        waitingIn(lane).remove(job);
      } else {
        waitingIn(lane).add(job);
        wake.accept(lane);
      }
    }
  }

  private Set<TrackedJob> waitingIn(Lane lane) {
    return requireNonNull(waiting.get(lane));
  }
}
