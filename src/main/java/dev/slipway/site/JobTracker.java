package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
import dev.slipway.slurm.Listing;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of one login: what is known of each, and what is due to be done to it. */
final class JobTracker {
  private static final RemoteOperation LOOK = new RemoteOperation.Look();
  private static final Duration BREATH = Duration.ofSeconds(1);

  private final Map<String, TrackedJob> byKey = new HashMap<>();
  private final Map<Lane, Set<TrackedJob>> due = new EnumMap<>(Lane.class);
  private final Consumer<Lane> wake;
  private final LoginListener listener;
  private final InstantSource clock;

  JobTracker(Consumer<Lane> wake, LoginListener listener, InstantSource clock) {
    this.wake = wake;
    this.listener = listener;
    this.clock = clock;
    for (Lane lane : Lane.values()) {
      due.put(lane, new LinkedHashSet<>());
    }
  }

  synchronized RemoteSnapshot track(JobDirectory directory, boolean submitted) {
    return byKey.computeIfAbsent(directory.key(), key -> new TrackedJob(directory, submitted))
        .snapshot;
  }

  /**
   * Replaces what is wanted for a run, unless it was decided from a sighting that is out of date.
   */
  synchronized void want(String key, long version, @Nullable RemoteOperation operation) {
    TrackedJob run = byKey.get(key);
    if (run != null && run.snapshot.version() == version) {
      run.wanted = operation;
      schedule(run);
    }
  }

  synchronized @Nullable RemoteOperation wanted(String key) {
    TrackedJob run = byKey.get(key);
    return run == null ? null : run.wanted;
  }

  synchronized @Nullable JobRecord record(String key) {
    TrackedJob run = byKey.get(key);
    return run == null ? null : run.snapshot.record();
  }

  synchronized void forget(String key) {
    TrackedJob run = byKey.remove(key);
    due.values().forEach(runs -> runs.remove(run));
  }

  /** Notes that these runs' directories have news. Keys that are not ours are passed over. */
  synchronized void stale(Stream<String> keys) {
    keys.map(byKey::get)
        .filter(Objects::nonNull)
        .forEach(
            run -> {
              run.stale = true;
              schedule(run);
            });
  }

  synchronized int active() {
    return (int) byKey.values().stream().filter(run -> run.active).count();
  }

  synchronized Set<String> activeStateDirs() {
    return byKey.values().stream()
        .filter(run -> run.active)
        .map(run -> run.directory.stateDir())
        .collect(Collectors.toSet());
  }

  /** Takes up to {@code most} tasks of a lane, one from each namespace in turn. */
  synchronized List<PendingOperation> take(Lane lane, int most, FairQueue turns) {
    Instant now = clock.instant();
    List<PendingOperation> tasks = new ArrayList<>();
    Stream<TrackedJob> ready =
        dueIn(lane).stream()
            .filter(run -> !now.isBefore(run.notBefore) || (lane == Lane.FILES && run.stale));
    for (TrackedJob run : turns.pick(ready, run -> run.directory.namespace(), most)) {
      RemoteOperation wanted = run.wanted;
      boolean its = wanted != null && Lane.of(wanted) == lane && !now.isBefore(run.notBefore);
      tasks.add(new PendingOperation(run, its ? requireNonNull(wanted) : LOOK, run.unpublished));
      run.unpublished = null;
      run.stale = false;
      run.busy = true;
      schedule(run);
    }
    return tasks;
  }

  synchronized boolean anyDue(Lane lane) {
    return !dueIn(lane).isEmpty();
  }

  /** Tells every run that waits in a lane why it does. */
  synchronized void block(Lane lane, BlockingCondition blocker) {
    for (TrackedJob run : dueIn(lane)) {
      if (!blocker.equals(run.snapshot.blocker())) {
        run.snapshot = run.snapshot.blockedBy(blocker);
        listener.snapshotChanged(run.directory.key());
      }
    }
  }

  /** Ends a task with the reply to its order and the look that followed. */
  synchronized void finish(PendingOperation task, Reply reply, Reply look, Duration pause) {
    TrackedJob run = task.run();
    RemoteSnapshot before = run.snapshot;
    RemoteOperation operation = task.operation();
    BlockingCondition foreign = Records.foreignFormat(look);
    JobRecord record = foreign == null ? Records.read(look) : null;
    String error = reply.error();
    Listing listing = task.listing() != null ? task.listing() : before.listing();
    if (reply.has("submitted")
        || (error == null
            && (operation instanceof RemoteOperation.Stop
                || operation instanceof RemoteOperation.Resume))) {
      listing = null;
      voidSearches(run);
    }
    RemoteOperation.Done done = before.done();
    BlockingCondition blocker = before.blocker();
    if (!operation.equals(LOOK)) {
      boolean fruitless =
          error != null
              || (done != null
                  && done.operation().equals(operation)
                  && Objects.equals(record, before.record()));
      run.notBefore = clock.instant().plus(fruitless && pause.isZero() ? BREATH : pause);
      blocker =
          error == null
              ? null
              : BlockingCondition.waiting(
                  "CommandFailed", "A command failed on the login node: " + error);
      // A staged directory's files are not worth keeping in memory.
      done =
          error != null || operation instanceof RemoteOperation.Stage
              ? done
              : new RemoteOperation.Done(operation, clock.instant());
    }
    if (foreign != null) {
      blocker = foreign;
      run.notBefore = Instant.MAX;
    }
    RemoteSnapshot.FetchedScript script =
        operation instanceof RemoteOperation.Fetch
            ? new RemoteSnapshot.FetchedScript(
                reply.has("script") ? reply.raw("script") : null, reply.raw("missing"))
            : record != null && record.present() ? null : before.script();
    run.active = record != null && Records.mayBeInSlurm(record);
    publish(run, new RemoteSnapshot(before.version() + 1, record, listing, done, script, blocker));
  }

  /** Ends tasks whose request failed, and which may or may not have been carried out. */
  synchronized void abandon(List<PendingOperation> tasks) {
    for (PendingOperation task : tasks) {
      TrackedJob run = task.run();
      if (run.busy) {
        RemoteSnapshot before = run.snapshot;
        voidSearches(run);
        run.active |= task.operation() instanceof RemoteOperation.Submit;
        run.notBefore = clock.instant().plus(BREATH);
        publish(
            run,
            new RemoteSnapshot(
                before.version() + 1,
                null,
                null,
                before.done(),
                before.script(),
                before.blocker()));
      }
    }
  }

  /** A run that a search is about to look for. */
  record Sought(TrackedJob run, long epoch, JobRecord record) {}

  synchronized List<Sought> sought() {
    return byKey.values().stream()
        .filter(TrackedJob::polled)
        .map(run -> new Sought(run, run.epoch, requireNonNull(run.snapshot.record())))
        .toList();
  }

  /** Takes in what a search found of a run. */
  synchronized void found(Sought sought, Listing listing) {
    TrackedJob run = sought.run();
    if (run.epoch != sought.epoch()) {
      return;
    }
    Listing before = run.snapshot.listing();
    if (run.unpublished == null
        && !run.busy
        && before != null
        && !listing.entries().isEmpty()
        && before.entries().equals(listing.entries())) {
      run.snapshot = run.snapshot.with(listing);
    } else {
      run.unpublished = listing;
      run.stale = true;
      schedule(run);
    }
  }

  private static void voidSearches(TrackedJob run) {
    run.epoch++;
    run.unpublished = null;
  }

  private void publish(TrackedJob run, RemoteSnapshot snapshot) {
    run.snapshot = snapshot;
    run.wanted = null;
    run.busy = false;
    schedule(run);
    listener.snapshotChanged(run.directory.key());
  }

  private void schedule(TrackedJob run) {
    boolean free = !run.busy && run.equals(byKey.get(run.directory.key()));
    for (Lane lane : Lane.values()) {
      RemoteOperation wanted = run.wanted;
      if (!free
          || !((wanted != null && Lane.of(wanted) == lane) || (lane == Lane.FILES && run.stale))) {
        dueIn(lane).remove(run);
      } else if (dueIn(lane).add(run)) {
        wake.accept(lane);
      }
    }
  }

  private Set<TrackedJob> dueIn(Lane lane) {
    return requireNonNull(due.get(lane));
  }
}
