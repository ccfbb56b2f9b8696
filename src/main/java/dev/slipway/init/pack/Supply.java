package dev.slipway.init.pack;

import dev.slipway.init.job.Disk;
import dev.slipway.run.pack.ElementEnd;
import dev.slipway.run.pack.Entry;
import dev.slipway.run.pack.IndexList;
import dev.slipway.run.pack.Ownership;
import dev.slipway.run.pack.Tries;
import dev.slipway.run.pack.WorkerName;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A worker's elements, from its claims to its journal. None is handed out until the journal says
 * that it may run, and the attempt has been seen to be open after that. So whoever closes the
 * attempt and then reads the journal knows of every element that can have run.
 */
final class Supply {
  /** An element that is on record as begun and has not started by then is taken back. */
  private static final long READY_MILLIS = 1000;

  private final Disk disk;
  private final String records;
  private final WorkerName name;
  private final int workers;
  private final ElementHost host;
  private final SharedLedger ledger;
  private final Deque<Integer> held = new ArrayDeque<>();
  private final Deque<Integer> ready = new ArrayDeque<>();
  private final Map<Integer, Tries> retried = new HashMap<>();
  private final Map<ElementEnd, List<Integer>> unrecorded = new LinkedHashMap<>();
  private Orders orders;
  private long readySince;
  private long journalSize;

  /** Whether nothing was free when the claims were last read. */
  private boolean dry;

  Supply(Disk disk, String records, WorkerName name, int workers, ElementHost host, String node)
      throws IOException {
    this.disk = disk;
    this.records = records;
    this.name = name;
    this.workers = workers;
    this.host = host;
    ledger = new SharedLedger(disk, records);
    orders = Orders.read(disk, records, name);
    append(List.of(new Entry.Open(node)));
    readClaims();
  }

  Orders orders() {
    return orders;
  }

  Ownership ownership() {
    return ledger.state().ownership();
  }

  IndexSet all() {
    return ledger.all();
  }

  Tries tries(int index) {
    return retried.getOrDefault(index, ownership().tries(index));
  }

  /**
   * An element to start now, or null if there is none.
   *
   * @param soon how many the worker expects to start before it next looks round
   */
  @Nullable Integer next(int idleSlots, int soon) throws IOException {
    if (ready.isEmpty()) {
      while (held.isEmpty() && !dry) {
        take(idleSlots, soon);
      }
      while (!held.isEmpty() && ready.size() < Math.max(idleSlots, soon)) {
        ready.add(held.remove());
      }
      if (!ready.isEmpty()) {
        record(List.of(), List.copyOf(ready));
        readySince = host.millis();
        orders = Orders.read(disk, records, name);
      }
    }
    return orders.stop() ? null : ready.poll();
  }

  /** Takes back an element that was handed out, and has not started. */
  void giveBack(int index) {
    ready.addFirst(index);
  }

  void ended(int index, ElementEnd end) {
    unrecorded.computeIfAbsent(end, any -> new ArrayList<>()).add(index);
    if (end.conclusive()) {
      retried.remove(index);
    } else {
      retried.put(index, end.tries());
      held.add(index);
    }
  }

  /** Brings the journal up to date, and learns what is new. */
  void lookRound() throws IOException {
    orders = Orders.read(disk, records, name);
    readClaims();
    record(host.millis() - readySince > READY_MILLIS ? withdraw() : List.of(), List.of());
  }

  /** Nothing is recorded after this. */
  void stop(long longestMillis) throws IOException {
    record(withdraw(), List.of());
    append(List.of(new Entry.Stop(longestMillis)));
  }

  private List<Integer> withdraw() {
    List<Integer> withdrawn = List.copyOf(ready);
    while (!ready.isEmpty()) {
      held.addFirst(ready.removeLast());
    }
    return withdrawn;
  }

  private void take(int idleSlots, int soon) throws IOException {
    readClaims();
    if (!dry) {
      IndexList share = IndexList.of(ownership().share(idleSlots, soon, workers));
      ledger.offer(name.toString(), List.of(new Entry.Take(name, share)));
      readClaims();
    }
  }

  private void readClaims() throws IOException {
    for (Entry entry : ledger.reader().readClaims()) {
      if (entry instanceof Entry.Take take && take.worker().equals(name)) {
        for (int index : take.elements().indices()) {
          held.add(index);
        }
      } else if (entry instanceof Entry.Cancel) {
        dropCancelled(held);
        dropCancelled(ready);
      }
    }
    dry = !ownership().hasFree();
  }

  private void dropCancelled(Deque<Integer> waiting) {
    for (int index : waiting) {
      if (ownership().isCancelled(index)) {
        ended(index, ElementEnd.cancelled(tries(index)));
      }
    }
    waiting.removeIf(ownership()::isCancelled);
  }

  /** The log goes first, so that no element is over whose output may yet be lost. */
  private void record(List<Integer> withdrawn, List<Integer> begun) throws IOException {
    long offset = host.flush();
    List<Entry> entries = new ArrayList<>();
    unrecorded.forEach(
        (end, indices) -> entries.add(new Entry.End(offset, end, IndexList.of(indices))));
    unrecorded.clear();
    if (!withdrawn.isEmpty()) {
      entries.add(new Entry.Withdraw(IndexList.of(withdrawn)));
    }
    if (!begun.isEmpty()) {
      entries.add(new Entry.Begin(offset, IndexList.of(begun)));
    }
    if (!entries.isEmpty()) {
      append(entries);
    }
  }

  private void append(List<Entry> entries) throws IOException {
    String lines = Entry.lines(entries);
    ledger.append(name, journalSize, lines);
    journalSize += lines.length();
  }
}
