package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.slipway.api.SlurmJobStatus;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.QueueEntry;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An array's elements by state. One that is neither in Slurm nor on record as a success failed. */
record ArrayTally(IndexSet succeeded, IndexSet failed, IndexSet running, IndexSet pending) {

  static ArrayTally of(ObservedJob observed) {
    IndexSet all = IndexSet.parse(requireNonNull(observed.record().indices()));
    Map<Integer, Integer> results = observed.record().results();
    IndexSet succeeded =
        IndexSet.of(all.stream().filter(index -> Objects.equals(results.get(index), 0)));
    IndexSet open = IndexSet.of(all.stream().filter(index -> !results.containsKey(index)));
    SlurmJobStatus.Elements stored = observed.stored().array();
    IndexSet waiting;
    IndexSet active;
    if (observed.listing() != null) {
      Set<QueueEntry> killed = new HashSet<>(Revival.due(observed));
      waiting = listed(observed, all, row -> row.waiting() || killed.contains(row));
      active = listed(observed, all, row -> !row.waiting() && !row.ended());
    } else {
      waiting = stored == null ? all : parse(stored.pending());
      active = stored == null ? IndexSet.EMPTY : parse(stored.running());
    }
    IndexSet running = open.intersect(active);
    IndexSet pending = open.intersect(waiting).minus(running);
    return new ArrayTally(
        succeeded, all.minus(succeeded).minus(running).minus(pending), running, pending);
  }

  SlurmJobStatus.Elements status() {
    return new SlurmJobStatus.Elements(text(succeeded), text(failed), text(running), text(pending));
  }

  /** The tally of a job that is over: whatever has not succeeded has failed. */
  ArrayTally closed() {
    IndexSet rest = IndexSet.of(Stream.of(failed, running, pending).flatMapToInt(IndexSet::stream));
    return new ArrayTally(succeeded, rest, IndexSet.EMPTY, IndexSet.EMPTY);
  }

  boolean done() {
    return running.isEmpty() && pending.isEmpty();
  }

  String summary() {
    return succeeded.size()
        + " succeeded, "
        + failed.size()
        + " failed"
        + (done() ? "" : ", " + running.size() + " running, " + pending.size() + " pending");
  }

  private static IndexSet listed(ObservedJob observed, IndexSet all, Predicate<QueueEntry> which) {
    return IndexSet.of(
        observed.rows().stream()
            .filter(which)
            .flatMapToInt(
                row -> (row.indices() == null ? all : IndexSet.parse(row.indices())).stream()));
  }

  private static IndexSet parse(@Nullable String ranges) {
    return ranges == null ? IndexSet.EMPTY : IndexSet.parse(ranges);
  }

  private static @Nullable String text(IndexSet indices) {
    return indices.isEmpty() ? null : indices.toString();
  }
}
