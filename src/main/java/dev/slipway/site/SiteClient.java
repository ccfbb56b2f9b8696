package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.JobRecord;
import dev.slipway.launch.RemoteOperation;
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
 * One account on one cluster. Callers say what they want for each run and are told when its
 * sighting changes; nothing that they call waits for the cluster, so a dead one slows no other.
 */
public final class SiteClient implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(SiteClient.class.getName());
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration GATHER = Duration.ofMillis(200);

  private final Transport transport;
  private final LoginHealth connection;
  private final JobTracker runs;
  private final Map<Lane, List<Worker>> work = new EnumMap<>(Lane.class);
  private final Map<Lane, Semaphore> doorbells = new EnumMap<>(Lane.class);
  private final Map<Lane, Thread> threads = new EnumMap<>(Lane.class);
  private volatile boolean closed;

  public SiteClient(
      Transport transport,
      LoginSettings settings,
      InitBundle init,
      LoginListener listener,
      InstantSource clock) {
    this.transport = new RefusalGuard(transport);
    RemoteShell shell = new RemoteShell(this.transport, settings, listener);
    Arrays.stream(Lane.values()).forEach(lane -> doorbells.put(lane, new Semaphore(0)));
    connection = new LoginHealth(shell, settings, init, listener, clock);
    runs = new JobTracker(lane -> requireNonNull(doorbells.get(lane)).release(), listener, clock);
    work.put(Lane.STAGE, List.of(new StageWorker(shell, runs, connection, settings)));
    work.put(Lane.SUBMIT, List.of(new SubmitWorker(shell, runs, settings, listener, clock)));
    work.put(Lane.FILES, List.of(new SpoolWorker(shell, runs, settings, clock)));
    work.put(
        Lane.QUEUE,
        List.of(
            new ControlWorker(shell, runs, settings),
            new PollWorker(shell, runs, connection, settings, clock)));
  }

  /** Begins to work in the background, if it has not yet. A standby replica never calls this. */
  public synchronized void start() {
    for (Lane lane : Lane.values()) {
      if (!closed && !threads.containsKey(lane)) {
        Thread thread =
            RemoteShell.daemon("slipway-" + lane.name().toLowerCase(Locale.ROOT), () -> loop(lane));
        threads.put(lane, thread);
        thread.start();
      }
    }
  }

  /** Does one round of every lane on the caller's thread, in place of {@link #start}. */
  public void stepAll() {
    Arrays.stream(Lane.values()).forEach(this::step);
  }

  /** For streams of the caller's own. The login itself uses up to four channels. */
  public Transport transport() {
    return transport;
  }

  /** Null until the login node has answered once. */
  public @Nullable SiteFacts facts() {
    return connection.facts();
  }

  /** Asks the login node afresh, and waits for it. */
  public SiteFacts probe() throws IOException {
    return connection.probe();
  }

  /** Waits for a copy of the init that is under way, and makes one if there is still none. */
  public void prepare() throws IOException {
    connection.prepare();
  }

  public @Nullable BlockingCondition blocker() {
    return connection.blocker();
  }

  /** Tracks a run, if it is not tracked yet, and returns what is known of it. */
  public RemoteSnapshot track(JobDirectory directory, boolean submitted) {
    return runs.track(directory, submitted);
  }

  /** Sets the one order that is wanted for a run, as decided from {@code basis}. */
  public void want(String key, RemoteSnapshot basis, @Nullable RemoteOperation operation) {
    runs.want(key, basis.version(), operation);
  }

  public @Nullable RemoteOperation wanted(String key) {
    return runs.wanted(key);
  }

  /** The record of a run, if it is tracked and has been read. */
  public @Nullable JobRecord record(String key) {
    return runs.record(key);
  }

  public void forget(String key) {
    runs.forget(key);
  }

  /** Lets a submission in flight finish, and disconnects. */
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
    transport.close();
  }

  private void loop(Lane lane) {
    Semaphore doorbell = requireNonNull(doorbells.get(lane));
    try {
      while (!closed) {
        if (!step(lane)) {
          if (doorbell.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
            doorbell.drainPermits();
          }
        } else if (lane.gathers() && runs.anyDue(lane)) {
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
      if (lane == Lane.STAGE) {
        connection.tend(transport);
      }
      for (Worker next : requireNonNull(work.get(lane))) {
        worked |= connection.usable() && next.step();
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "A request to the login node failed", e);
      connection.doubt();
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.ERROR, "A reply of the login node could not be handled", e);
    }
    return worked;
  }
}
