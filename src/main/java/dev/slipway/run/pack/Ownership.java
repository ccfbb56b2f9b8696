package dev.slipway.run.pack;

import dev.slipway.slurm.IndexSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Who has which elements, by the claims so far. It is all that a worker knows of the others. */
public final class Ownership {
  /** A worker takes at most such a part of the array at once, so the claims are few files. */
  private static final int PARTS = 64;

  private final int total;
  private final BitSet free = new BitSet();
  private final BitSet cancelled = new BitSet();

  /** Those that were cancelled while nobody had them. */
  private final BitSet dropped = new BitSet();

  private final Map<Integer, Tries> tries = new HashMap<>();
  private final Map<WorkerName, List<IndexList>> held = new LinkedHashMap<>();
  private final Map<Integer, Integer> latestAttempts = new HashMap<>();
  private long longestMillis;

  public Ownership(IndexSet all) {
    total = all.size();
    all.stream().forEach(free::set);
  }

  public void apply(Entry entry) {
    if (entry instanceof Entry.Take take) {
      held.computeIfAbsent(take.worker(), any -> new ArrayList<>()).add(take.elements());
      latestAttempts.merge(take.worker().allocation(), take.worker().attempt(), Math::max);
      for (int index : take.elements().indices()) {
        free.clear(index);
      }
    } else if (entry instanceof Entry.Cancel cancel) {
      for (int index : cancel.elements().indices()) {
        cancelled.set(index);
        if (free.get(index)) {
          free.clear(index);
          dropped.set(index);
        }
      }
    } else if (entry instanceof Entry.Close close) {
      held.remove(close.worker());
      longestMillis = Math.max(longestMillis, close.longestMillis());
    } else if (entry instanceof Entry.Free freed) {
      for (int index : freed.elements().indices()) {
        (cancelled.get(index) ? dropped : free).set(index);
        if (freed.tries().attempts() > 0) {
          tries.put(index, freed.tries());
        }
      }
    }
  }

  /**
   * The lowest free elements, for a worker that has so many idle slots and expects to begin so many
   * soon. Shares shrink towards the end, so that all of the array's workers finish together.
   */
  public List<Integer> share(int idleSlots, int soon, int workers) {
    int most = Math.min(free.cardinality() / (2 * workers), Math.max(soon, total / PARTS));
    int size = Math.max(idleSlots, most);
    List<Integer> share = new ArrayList<>();
    for (int at = free.nextSetBit(0);
        at >= 0 && share.size() < size;
        at = free.nextSetBit(at + 1)) {
      share.add(at);
    }
    return share;
  }

  public boolean hasFree() {
    return !free.isEmpty();
  }

  public boolean isCancelled(int index) {
    return cancelled.get(index);
  }

  /** What an element had had when it was last free. */
  public Tries tries(int index) {
    return tries.getOrDefault(index, Tries.NONE);
  }

  /** Of any element of the workers that are closed. */
  public long longestMillis() {
    return longestMillis;
  }

  /** The latest attempt of an allocation that took elements, or -1. */
  public int latestAttempt(int allocation) {
    return latestAttempts.getOrDefault(allocation, -1);
  }

  int latestAttempt() {
    return latestAttempts.isEmpty() ? -1 : Collections.max(latestAttempts.values());
  }

  /** Those that have taken elements, and are not closed. */
  public Set<WorkerName> workers() {
    return held.keySet();
  }

  /** All that a worker has taken, whatever has become of it since. */
  List<IndexList> takenBy(WorkerName worker) {
    return held.getOrDefault(worker, List.of());
  }

  BitSet dropped() {
    return dropped;
  }
}
