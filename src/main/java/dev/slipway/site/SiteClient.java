package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.SbatchAnswer;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The work of one login. Callers say what they want for each run and are told when its remote state
 * changes; nothing that they call waits for the cluster, so a dead one slows no other.
 */
public final class SiteClient implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(SiteClient.class.getName());
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration GATHER = Duration.ofMillis(200);

  private final LoginNode node;
  private final LoginSettings settings;
  private final LoginHealth health;
  private final JobTracker tracker;
  private final Orphans orphans;
  private final Discards discards;
  private final UpkeepWorker upkeep;
  private final Map<Lane, List<Worker>> workers = new EnumMap<>(Lane.class);
  private final Map<Lane, Semaphore> doorbells = new EnumMap<>(Lane.class);
  private final Map<Lane, Thread> threads = new EnumMap<>(Lane.class);
  private volatile boolean closed;

  public SiteClient(
      LoginNode node, LoginSettings settings, LoginListener listener, InstantSource clock) {
    this.node = node;
    this.settings = settings;
    Arrays.stream(Lane.values()).forEach(lane -> doorbells.put(lane, new Semaphore(0)));
    health = new LoginHealth(node, settings, listener, clock);
    tracker = new JobTracker(this::wake, listener, clock);
    orphans = new Orphans(node, tracker, settings, listener);
    discards = new Discards(node, listener);
    upkeep = new UpkeepWorker(node, health, orphans, settings, listener, clock);
    workers.put(Lane.HEALTH, List.of(health));
    workers.put(Lane.UPKEEP, List.of(upkeep, orphans));
    workers.put(Lane.SOURCE, List.of(new SourceWorker(node, tracker, settings)));
    workers.put(Lane.STAGE, List.of(new StageWorker(node, tracker, health, settings)));
    workers.put(Lane.SUBMIT, List.of(new SubmitWorker(node, tracker, settings, listener, clock)));
    workers.put(Lane.FILES, List.of(discards, new SpoolWorker(node, tracker, settings, clock)));
    workers.put(
        Lane.QUEUE,
        List.of(
            new ControlWorker(node, tracker, settings),
            new PollWorker(node, tracker, health, orphans, settings, clock)));
  }

  /** Begins to work in the background, if it has not yet. A standby replica never calls this. */
  public synchronized void start() {
    for (Lane lane : Lane.values()) {
      if (!closed && !threads.containsKey(lane)) {
        Thread thread =
            new Thread(() -> loop(lane), "slipway-" + lane.name().toLowerCase(Locale.ROOT));
        thread.setDaemon(true);
        threads.put(lane, thread);
        thread.start();
      }
    }
  }

  public synchronized boolean isStarted() {
    return !threads.isEmpty();
  }

  /** Does one round of every lane on the caller's thread, in place of {@link #start}. */
  public void stepAll() {
    Arrays.stream(Lane.values()).forEach(this::step);
  }

  /** Whether no run needs anything of it. */
  public boolean isIdle() {
    return tracker.isEmpty() && discards.isEmpty();
  }

  public LoginSettings settings() {
    return settings;
  }

  /** Null until the login node has answered once. */
  public @Nullable SiteFacts facts() {
    return health.facts();
  }

  /** Asks the login node afresh, with the account's profile as it is now, and waits for it. */
  public SiteFacts probe() throws IOException {
    node.renew();
    try {
      return health.probe();
    } finally {
      retryNow();
    }
  }

  /** Has a login that does not work tried without further wait. */
  public void retryNow() {
    health.retryNow();
  }

  /** After a probe: waits for a copy of the init that is under way, or makes one if it must. */
  public void installInit() throws IOException {
    upkeep.installInit();
  }

  public @Nullable BlockingCondition blocker() {
    return health.blocker();
  }

  /** What keeps new jobs from being staged, if anything does. */
  public @Nullable BlockingCondition stagingBlocker() {
    return health.stagingBlocker();
  }

  /** Whether the files of one more job may wait in memory to be staged. */
  public boolean hasRoomToStage(String namespace) {
    return tracker.hasRoomToStage(namespace);
  }

  /** Tracks a run, if it is not tracked yet, and returns what is known of it. */
  public RemoteState track(JobDirectory directory, boolean submitted) {
    return tracker.track(directory, submitted);
  }

  /** Sets the one operation that is wanted for a run, as decided from {@code basis}. */
  public void want(String key, RemoteState basis, @Nullable RemoteOperation operation) {
    tracker.want(key, basis.version(), operation);
  }

  public @Nullable RemoteOperation wanted(String key) {
    return tracker.wanted(key);
  }

  /** The record of a run, if it is tracked and has been read. */
  public @Nullable JobRecord record(String key) {
    return tracker.record(key);
  }

  /** Stops tracking a run, and withdraws what is wanted for it. */
  public void forget(String key) {
    tracker.forget(key);
  }

  /**
   * The same for a run whose object is gone. Unless it was discarded, it is tidied when it ends.
   */
  public void abandon(JobDirectory directory, String name) {
    JobRecord record = tracker.record(directory.key());
    tracker.forget(directory.key());
    if (record == null || !record.deleted()) {
      orphans.suspect(new OwnedRun(directory, name, false));
    }
  }

  /** Spends the id of a finished run whose object has been deleted. Its retention begins. */
  public void discard(JobDirectory directory) {
    discards.add(directory);
    wake(Lane.FILES);
  }

  public boolean isDiscarding(JobDirectory directory) {
    return discards.isPending(directory);
  }

  /** Stops all work, and lets a submission in flight finish. */
  @Override
  public synchronized void close() {
    closed = true;
    Thread submitting = threads.get(Lane.SUBMIT);
    try {
      if (submitting != null) {
        submitting.join(SbatchAnswer.SETTLED.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void wake(Lane lane) {
    requireNonNull(doorbells.get(lane)).release();
  }

  private void loop(Lane lane) {
    Semaphore doorbell = requireNonNull(doorbells.get(lane));
    try {
      while (!closed) {
        if (!step(lane)) {
          if (doorbell.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
            doorbell.drainPermits();
          }
        } else if (lane.gathers() && tracker.anyWaiting(lane)) {
          Thread.sleep(GATHER.toMillis());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean step(Lane lane) {
    boolean worked = false;
    try {
      for (Worker worker : requireNonNull(workers.get(lane))) {
        worked |= !closed && (lane == Lane.HEALTH || health.usable()) && worker.step();
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "A request to the login node failed", e);
      health.doubt();
      wake(Lane.HEALTH);
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.ERROR, "A reply of the login node could not be handled", e);
    }
    return worked;
  }
}
