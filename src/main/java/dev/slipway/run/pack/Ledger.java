package dev.slipway.run.pack;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.Cause;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.run.ElementStates;
import dev.slipway.slurm.IndexSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a packed array's claims and journals say, when they are read in any order that keeps each
 * one's own. A success on record always stands.
 */
public final class Ledger {
  /** The folder among a run's records. */
  public static final String FOLDER = "ledger";

  /** The record with the array's indices. */
  public static final String ELEMENTS = "elements";

  private final IndexSet all;
  private final Ownership ownership;
  private final BitSet succeeded = new BitSet();
  private final BitSet failed = new BitSet();
  private final Map<WorkerName, Journal> journals = new HashMap<>();
  private int failedAttempts;
  private @Nullable FailedElement firstFailure;

  /**
   * An element that has failed for good.
   *
   * @param logOffset in its worker's log, as in {@link Entry.End}
   */
  public record FailedElement(
      int index, ElementEnd how, WorkerName worker, String node, long logOffset) {}

  /** What one worker's journal has said so far. */
  private static final class Journal {
    @Nullable String node;
    final Set<Integer> open = new HashSet<>();

    /** Those that this worker has tried, and that are not over. */
    final Map<Integer, Tries> retried = new HashMap<>();

    Entry.@Nullable Stop stop;
  }

  public Ledger(IndexSet all) {
    this.all = all;
    ownership = new Ownership(all);
  }

  public Ownership ownership() {
    return ownership;
  }

  /** Takes in one claim. */
  public void claim(List<Entry> entries) {
    for (Entry entry : entries) {
      ownership.apply(entry);
      if (entry instanceof Entry.End end && entries.get(0) instanceof Entry.Close close) {
        journal(close.worker(), end);
      }
    }
  }

  public void journal(WorkerName worker, Entry entry) {
    Journal journal = journalOf(worker);
    if (entry instanceof Entry.Open open) {
      journal.node = open.node();
    } else if (entry instanceof Entry.Begin begin) {
      for (int index : begin.elements().indices()) {
        journal.open.add(index);
      }
    } else if (entry instanceof Entry.Withdraw withdrawn) {
      for (int index : withdrawn.elements().indices()) {
        journal.open.remove(index);
      }
    } else if (entry instanceof Entry.End end) {
      for (int index : end.elements().indices()) {
        ended(worker, journal, index, end);
      }
    } else if (entry instanceof Entry.Stop stop) {
      journal.stop = stop;
    }
  }

  /** The journal cannot be read to its end, so its worker may have begun all that it had. */
  public void distrust(WorkerName worker) {
    journalOf(worker).node = null;
  }

  private void ended(WorkerName worker, Journal journal, int index, Entry.End end) {
    ElementEnd how = end.how();
    journal.open.remove(index);
    failedAttempts += how.cause().isCounted() ? 1 : 0;
    if (!how.conclusive()) {
      journal.retried.put(index, how.tries());
      return;
    }
    journal.retried.remove(index);
    (how.cause() == Cause.Succeeded ? succeeded : failed).set(index);
    if (how.cause() != Cause.Succeeded && (firstFailure == null || index < firstFailure.index)) {
      String node = requireNonNullElse(journal.node, "");
      firstFailure = new FailedElement(index, how, worker, node, end.logOffset());
    }
  }

  /** Whether the worker has said that it begins nothing more. */
  public boolean hasStopped(WorkerName worker) {
    return journalOf(worker).stop != null;
  }

  public boolean hasOpen(WorkerName worker) {
    return !journalOf(worker).open.isEmpty();
  }

  /** Whether any element is free, or with one of the allocation's own workers and not over. */
  public boolean hasWorkFor(int allocation) {
    boolean unfinished = ownership.hasFree();
    for (WorkerName worker : ownership.workers()) {
      unfinished |= worker.allocation() == allocation && !unfinished(worker).isEmpty();
    }
    return unfinished;
  }

  /**
   * The claim that settles all that a worker had, once it can begin nothing more. What it was
   * running when it stopped has its attempt's cause. If it never stopped, what it may have been
   * running has the cause of any end that is not on record.
   */
  public List<Entry> closing(WorkerName worker, Cause ofAttempt, RestartPolicy restart) {
    Journal journal = journalOf(worker);
    boolean trusted = journal.node != null;
    Cause cause = journal.stop != null && trusted ? ofElements(ofAttempt) : Cause.UNRECORDED;
    Map<ElementEnd, List<Integer>> ends = new LinkedHashMap<>();
    Map<Tries, List<Integer>> freed = new LinkedHashMap<>();
    for (int index : unfinished(worker)) {
      Tries tries = journal.retried.getOrDefault(index, ownership.tries(index));
      if (journal.open.contains(index) || !trusted) {
        ElementEnd end = ElementEnd.of(cause, null, tries, restart);
        ends.computeIfAbsent(end, any -> new ArrayList<>()).add(index);
        if (end.conclusive()) {
          continue;
        }
        tries = end.tries();
      }
      freed.computeIfAbsent(tries, any -> new ArrayList<>()).add(index);
    }
    List<Entry> entries = new ArrayList<>();
    entries.add(new Entry.Close(worker, journal.stop == null ? 0 : journal.stop.longestMillis()));
    ends.forEach((end, indices) -> entries.add(new Entry.End(-1, end, IndexList.of(indices))));
    freed.forEach((tries, indices) -> entries.add(new Entry.Free(tries, IndexList.of(indices))));
    return entries;
  }

  /** An attempt's own success or error is not that of the elements which it has stopped. */
  private static Cause ofElements(Cause ofAttempt) {
    return ofAttempt == Cause.Succeeded || ofAttempt.isCrash() ? Cause.Signalled : ofAttempt;
  }

  private Set<Integer> unfinished(WorkerName worker) {
    Set<Integer> indices = new TreeSet<>();
    for (IndexList taken : ownership.takenBy(worker)) {
      for (int index : taken.indices()) {
        if (!succeeded.get(index) && !failed.get(index)) {
          indices.add(index);
        }
      }
    }
    return indices;
  }

  public ElementStates states() {
    BitSet running = new BitSet();
    for (WorkerName worker : ownership.workers()) {
      journalOf(worker).open.forEach(running::set);
    }
    IndexSet won = IndexSet.of(succeeded);
    IndexSet lost = IndexSet.of(failed).plus(IndexSet.of(ownership.dropped())).minus(won);
    IndexSet open = all.minus(won).minus(lost);
    IndexSet active = open.intersect(IndexSet.of(running));
    return new ElementStates(won, lost, active, open.minus(active));
  }

  public int failedAttempts() {
    return failedAttempts;
  }

  /** The highest number of any allocation's attempt that has taken elements, or -1. */
  public int latestAttempt() {
    return ownership.latestAttempt();
  }

  /** The lowest, so that all who read the ledger name the same. */
  public @Nullable FailedElement firstFailure() {
    return firstFailure;
  }

  private Journal journalOf(WorkerName worker) {
    return journals.computeIfAbsent(worker, any -> new Journal());
  }
}
