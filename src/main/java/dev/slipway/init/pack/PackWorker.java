package dev.slipway.init.pack;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.Cause;
import dev.slipway.init.job.Disk;
import dev.slipway.init.job.Host;
import dev.slipway.init.launcher.Signals;
import dev.slipway.launch.PackSettings;
import dev.slipway.run.pack.ElementEnd;
import dev.slipway.run.pack.ElementLine;
import dev.slipway.run.pack.Tries;
import dev.slipway.run.pack.WorkerName;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Keeps a node's slots filled with elements, until none is left or there is no time for one. */
public final class PackWorker {
  private static final long ROUND_MILLIS = 400;
  private static final long SHORT_WAIT_MILLIS = 5;

  /** Slurm may signal an element just before the worker, and its exit then proves nothing. */
  private static final long SETTLE_MILLIS = 100;

  /** Before a cancel or a suspend signals the elements, they have so long to end by themselves. */
  private static final long DRAIN_MILLIS = 2000;

  /** What must be left of the allocation when an element is expected to end. */
  private static final long MARGIN_MILLIS = 5000;

  private static final long NEVER = Long.MAX_VALUE;

  private final PackSettings settings;
  private final ElementHost host;
  private final Supply supply;
  private final ElementSetup setup;
  private final Chores chores = new Chores();
  private final Deque<Integer> idle = new ArrayDeque<>();
  private final Map<Integer, Running> running = new HashMap<>();
  private final Deque<Over> settling = new ArrayDeque<>();
  private long longestMillis;
  private long nextRound;
  private long stopAt = NEVER;
  private int endsLastRound;
  private int endsThisRound;
  private boolean anyHasEnded;
  private boolean stopped;
  private @Nullable Throwable failure;

  /** What an element needs beside a slot. */
  public interface ElementSetup {
    ElementHost.Start start(int slot, int index, int attempt, IndexSet all);

    /** Null unless an element has a folder of its own. */
    @Nullable Callable<?> makeFolder(int index);

    /** The same. */
    @Nullable Callable<?> pruneFolder(int index);
  }

  /** An element in a slot. */
  private static final class Running {
    final int index;
    final long since;
    @Nullable Cause stoppedFor;
    long killAt = NEVER;

    Running(int index, long since) {
      this.index = index;
      this.since = since;
    }
  }

  private record Over(int index, ElementEnd end, long at) {}

  public PackWorker(
      PackSettings settings,
      String records,
      WorkerName name,
      String node,
      Disk disk,
      ElementHost host,
      ElementSetup setup)
      throws IOException {
    this.settings = settings;
    this.host = host;
    this.setup = setup;
    supply = new Supply(disk, records, name, settings.workers(), host, node);
    for (int slot = 0; slot < settings.slots(); slot++) {
      idle.add(slot);
    }
  }

  /** Elements that are running when it throws die with it. */
  public void run() throws IOException {
    if (settings.seconds() > 0 && !hasTimeForOneMore() && supply.ownership().hasFree()) {
      throw new IOException(
          ("an element's timeLimit of " + settings.seconds() + " s does not fit in the ")
              + (supply.orders().deadline() - host.millis()) / 1000
              + " s that a new allocation has; raise array.packing.timeLimit");
    }
    while (fillSlots()) {
      boolean soon = !chores.isEmpty() || running.isEmpty();
      heed(host.await(soon ? SHORT_WAIT_MILLIS : nextRound - host.millis()));
    }
    stopped = true;
    settle(NEVER);
    chores.abandon();
    supply.stop(longestMillis);
    endTheRest();
  }

  /** Returns whether there is anything to wait for. */
  private boolean fillSlots() throws IOException {
    if (host.millis() >= nextRound) {
      lookRound();
    }
    settle(host.millis() - SETTLE_MILLIS);
    chores.finish();
    if (failure != null) {
      throw new IOException("an element's folder cannot be made: " + failure, failure);
    }
    while (!idle.isEmpty() && stopAt == NEVER && hasTimeForOneMore()) {
      Integer index = supply.next(idle.size(), Math.max(endsLastRound, endsThisRound));
      if (index == null) {
        break;
      }
      prepare(idle.remove(), index);
    }
    return host.millis() < stopAt && !(running.isEmpty() && settling.isEmpty() && chores.isEmpty());
  }

  /**
   * With no limit to go by, the first elements of an allocation are begun however long others took.
   */
  private boolean hasTimeForOneMore() {
    long needed =
        settings.seconds() > 0
            ? settings.seconds() * 1000L
            : anyHasEnded ? Math.max(longestMillis, supply.ownership().longestMillis()) : 0;
    return host.millis() + needed + MARGIN_MILLIS <= supply.orders().deadline();
  }

  private void lookRound() throws IOException {
    supply.lookRound();
    long now = host.millis();
    nextRound = now + ROUND_MILLIS;
    endsLastRound = endsThisRound;
    endsThisRound = 0;
    stopAt = Math.min(stopAt, supply.orders().stop() ? now + DRAIN_MILLIS : NEVER);
    running.forEach(
        (slot, element) -> {
          boolean late =
              settings.seconds() > 0 && now >= element.since + settings.seconds() * 1000L;
          boolean cancelled = supply.ownership().isCancelled(element.index);
          if (now >= element.killAt) {
            host.kill(slot, Signals.KILL);
          } else if (element.stoppedFor == null && (late || cancelled)) {
            element.stoppedFor = cancelled ? Cause.Cancelled : Cause.TimeLimit;
            element.killAt = now + settings.graceSeconds() * 1000L;
            host.kill(slot, Signals.TERM);
          }
        });
  }

  private void prepare(int slot, int index) {
    Callable<?> folder = setup.makeFolder(index);
    if (folder == null) {
      start(slot, index);
      return;
    }
    chores.start(
        folder,
        problem -> {
          if (problem == null && !stopped && stopAt == NEVER) {
            start(slot, index);
          } else {
            failure = problem;
            supply.giveBack(index);
            idle.add(slot);
          }
        });
  }

  private void start(int slot, int index) {
    int attempt = supply.tries(index).attempts();
    running.put(slot, new Running(index, host.millis()));
    host.start(
        slot, ElementLine.label(index, attempt), setup.start(slot, index, attempt, supply.all()));
  }

  private void heed(Host.@Nullable Event event) {
    if (event instanceof Host.Exited exit) {
      Running element = requireNonNull(running.remove(exit.process()));
      idle.add(exit.process());
      exited(element, exit.code());
    } else if (event instanceof Host.Signalled got && got.signal() == Signals.TERM) {
      settle(host.millis() - SETTLE_MILLIS);
      settling.clear();
      stopAt = 0;
    } else if (event instanceof Host.Signalled got) {
      running.keySet().forEach(slot -> host.kill(slot, got.signal()));
    }
  }

  private void exited(Running element, int code) {
    long now = host.millis();
    Cause cause = requireNonNullElse(element.stoppedFor, code == 0 ? Cause.Succeeded : Cause.Error);
    Tries before = supply.tries(element.index);
    settling.add(
        new Over(element.index, ElementEnd.of(cause, code, before, settings.restart()), now));
    longestMillis = Math.max(longestMillis, element.stoppedFor == null ? now - element.since : 0);
    anyHasEnded = true;
    endsThisRound++;
  }

  /**
   * Passes on the ends up to that time. An element is over only once its folder is as it will stay.
   */
  private void settle(long until) {
    while (!settling.isEmpty() && settling.getFirst().at <= until) {
      Over over = settling.remove();
      ElementEnd end =
          !over.end.conclusive() && supply.ownership().isCancelled(over.index)
              ? ElementEnd.cancelled(over.end.tries())
              : over.end;
      Callable<?> pruning = end.conclusive() ? setup.pruneFolder(over.index) : null;
      if (pruning == null) {
        supply.ended(over.index, end);
      } else {
        chores.start(pruning, harmless -> supply.ended(over.index, end));
      }
    }
  }

  /** They stay open in the journal, for the job's program to give them its attempt's cause. */
  private void endTheRest() throws IOException {
    running.keySet().forEach(slot -> host.kill(slot, Signals.TERM));
    long killAt = host.millis() + settings.graceSeconds() * 1000L;
    while (!running.isEmpty() && host.millis() < killAt) {
      if (host.await(killAt - host.millis()) instanceof Host.Exited exit) {
        running.remove(exit.process());
      }
    }
    host.flush();
  }
}
