package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.ElementStates;
import dev.slipway.run.JobRecord;
import dev.slipway.run.Tally;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.QueueEntry;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Counts an array's elements. One that is neither in Slurm nor on record as a success has failed.
 */
final class ArrayTally {
  private ArrayTally() {}

  static Tally of(ObservedJob observed) {
    JobRecord.Packed packed = observed.record().packed();
    if (packed == null) {
      return inSlurm(observed).tally(Integer.MAX_VALUE);
    }
    Tally tally = newer(packed.tally(), observed.stored().array());
    boolean held =
        observed.record().suspended()
            && observed.listing() != null
            && observed.rows().stream().noneMatch(QueueEntry::running);
    return held ? tally.paused() : tally;
  }

  /** The elements of Slurm's array, which for a packed one are its allocations. */
  static ElementStates inSlurm(ObservedJob observed) {
    IndexSet all = IndexSet.parse(requireNonNull(observed.record().indices()));
    Map<Integer, Integer> results = observed.record().results();
    IndexSet succeeded =
        IndexSet.of(all.stream().filter(index -> Objects.equals(results.get(index), 0)));
    IndexSet open = IndexSet.of(all.stream().filter(index -> !results.containsKey(index)));
    SlurmJobStatus.Elements stored =
        observed.record().packed() == null ? observed.stored().array() : null;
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
    return new ElementStates(
        succeeded, all.minus(succeeded).minus(running).minus(pending), running, pending);
  }

  static SlurmJobStatus.Elements status(Tally tally) {
    return new SlurmJobStatus.Elements(
        text(tally.succeeded()),
        text(tally.failed()),
        text(tally.running()),
        text(tally.pending()),
        tally.isCut()
            ? new SlurmJobStatus.Counts(
                tally.succeeded().count(),
                tally.failed().count(),
                tally.running().count(),
                tally.pending().count())
            : null);
  }

  /** An allocation may replace another's tally with an older one, for a moment. */
  private static Tally newer(@Nullable Tally read, SlurmJobStatus.@Nullable Elements stored) {
    if (stored == null) {
      return requireNonNullElse(read, Tally.UNKNOWN);
    }
    SlurmJobStatus.Counts counts = stored.counts();
    Tally shown =
        new Tally(
            part(stored.succeeded(), counts == null ? null : counts.succeeded()),
            part(stored.failed(), counts == null ? null : counts.failed()),
            part(stored.running(), counts == null ? null : counts.running()),
            part(stored.pending(), counts == null ? null : counts.pending()));
    return read == null || read.ended() < shown.ended() ? shown : read;
  }

  private static Tally.Part part(@Nullable String indices, @Nullable Integer count) {
    return new Tally.Part(
        count != null ? count : parse(indices).size(), requireNonNullElse(indices, ""));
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

  private static @Nullable String text(Tally.Part part) {
    return part.indices().isEmpty() ? null : part.indices();
  }
}
