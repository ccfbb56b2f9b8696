package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.Obstacle;
import dev.slipway.launch.Order;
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
final class Runs {
  private static final Order LOOK = new Order.Look();
  private static final Duration BREATH = Duration.ofSeconds(1);

  private final Map<String, Run> byKey = new HashMap<>();
  private final Map<Lane, Set<Run>> due = new EnumMap<>(Lane.class);
  private final Consumer<Lane> wake;
  private final LoginListener listener;
  private final InstantSource clock;

  Runs(Consumer<Lane> wake, LoginListener listener, InstantSource clock) {
    this.wake = wake;
    this.listener = listener;
    this.clock = clock;
    for (Lane lane : Lane.values()) {
      due.put(lane, new LinkedHashSet<>());
    }
  }

  synchronized Sighting track(JobDirectory directory, boolean submitted) {
    return byKey.computeIfAbsent(directory.key(), key -> new Run(directory, submitted)).sighting;
  }

  /**
   * Replaces what is wanted for a run, unless it was decided from a sighting that is out of date.
   */
  synchronized void want(String key, long version, @Nullable Order order) {
    Run run = byKey.get(key);
    if (run != null && run.sighting.version() == version) {
      run.wanted = order;
      schedule(run);
    }
  }

  synchronized @Nullable Order wanted(String key) {
    Run run = byKey.get(key);
    return run == null ? null : run.wanted;
  }

  synchronized @Nullable JobRecord record(String key) {
    Run run = byKey.get(key);
    return run == null ? null : run.sighting.record();
  }

  synchronized void forget(String key) {
    Run run = byKey.remove(key);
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
  synchronized List<Task> take(Lane lane, int most, Turns turns) {
    Instant now = clock.instant();
    List<Task> tasks = new ArrayList<>();
    Stream<Run> ready =
        dueIn(lane).stream()
            .filter(run -> !now.isBefore(run.notBefore) || (lane == Lane.FILES && run.stale));
    for (Run run : turns.pick(ready, run -> run.directory.namespace(), most)) {
      Order wanted = run.wanted;
      boolean its = wanted != null && Lane.of(wanted) == lane && !now.isBefore(run.notBefore);
      tasks.add(new Task(run, its ? requireNonNull(wanted) : LOOK, run.unpublished));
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
  synchronized void block(Lane lane, Obstacle obstacle) {
    for (Run run : dueIn(lane)) {
      if (!obstacle.equals(run.sighting.obstacle())) {
        run.sighting = run.sighting.blockedBy(obstacle);
        listener.sighted(run.directory.key());
      }
    }
  }

  /** Ends a task with the reply to its order and the look that followed. */
  synchronized void finish(Task task, Reply reply, Reply look, Duration pause) {
    Run run = task.run();
    Sighting before = run.sighting;
    Order order = task.order();
    Obstacle foreign = Records.foreignFormat(look);
    JobRecord record = foreign == null ? Records.read(look) : null;
    String error = reply.error();
    Listing listing = task.listing() != null ? task.listing() : before.listing();
    if (reply.has("submitted")
        || (error == null && (order instanceof Order.Stop || order instanceof Order.Resume))) {
      listing = null;
      voidSearches(run);
    }
    Order.Done done = before.done();
    Obstacle obstacle = before.obstacle();
    if (!order.equals(LOOK)) {
      boolean fruitless =
          error != null
              || (done != null
                  && done.order().equals(order)
                  && Objects.equals(record, before.record()));
      run.notBefore = clock.instant().plus(fruitless && pause.isZero() ? BREATH : pause);
      obstacle =
          error == null
              ? null
              : Obstacle.waiting("CommandFailed", "A command failed on the login node: " + error);
      // A staged directory's files are not worth keeping in memory.
      done =
          error != null || order instanceof Order.Stage
              ? done
              : new Order.Done(order, clock.instant());
    }
    if (foreign != null) {
      obstacle = foreign;
      run.notBefore = Instant.MAX;
    }
    Sighting.FetchedScript script =
        order instanceof Order.Fetch
            ? new Sighting.FetchedScript(
                reply.has("script") ? reply.raw("script") : null, reply.raw("missing"))
            : record != null && record.present() ? null : before.script();
    run.active = record != null && Records.mayBeInSlurm(record);
    publish(run, new Sighting(before.version() + 1, record, listing, done, script, obstacle));
  }

  /** Ends tasks whose request failed, and which may or may not have been carried out. */
  synchronized void abandon(List<Task> tasks) {
    for (Task task : tasks) {
      Run run = task.run();
      if (run.busy) {
        Sighting before = run.sighting;
        voidSearches(run);
        run.active |= task.order() instanceof Order.Submit;
        run.notBefore = clock.instant().plus(BREATH);
        publish(
            run,
            new Sighting(
                before.version() + 1,
                null,
                null,
                before.done(),
                before.script(),
                before.obstacle()));
      }
    }
  }

  /** A run that a search is about to look for. */
  record Sought(Run run, long epoch, JobRecord record) {}

  synchronized List<Sought> sought() {
    return byKey.values().stream()
        .filter(Run::polled)
        .map(run -> new Sought(run, run.epoch, requireNonNull(run.sighting.record())))
        .toList();
  }

  /** Takes in what a search found of a run. */
  synchronized void found(Sought sought, Listing listing) {
    Run run = sought.run();
    if (run.epoch != sought.epoch()) {
      return;
    }
    Listing before = run.sighting.listing();
    if (run.unpublished == null
        && !run.busy
        && before != null
        && !listing.entries().isEmpty()
        && before.entries().equals(listing.entries())) {
      run.sighting = run.sighting.with(listing);
    } else {
      run.unpublished = listing;
      run.stale = true;
      schedule(run);
    }
  }

  private static void voidSearches(Run run) {
    run.epoch++;
    run.unpublished = null;
  }

  private void publish(Run run, Sighting sighting) {
    run.sighting = sighting;
    run.wanted = null;
    run.busy = false;
    schedule(run);
    listener.sighted(run.directory.key());
  }

  private void schedule(Run run) {
    boolean free = !run.busy && run.equals(byKey.get(run.directory.key()));
    for (Lane lane : Lane.values()) {
      Order wanted = run.wanted;
      if (!free
          || !((wanted != null && Lane.of(wanted) == lane) || (lane == Lane.FILES && run.stale))) {
        dueIn(lane).remove(run);
      } else if (dueIn(lane).add(run)) {
        wake.accept(lane);
      }
    }
  }

  private Set<Run> dueIn(Lane lane) {
    return requireNonNull(due.get(lane));
  }
}
