package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Restart;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.attempt.Backlog;
import dev.slipway.attempt.Cause;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.remote.RemoteOperation;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.IndexSet;
import dev.slipway.slurm.Listing;
import dev.slipway.slurm.QueueEntry;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * A batch script that is killed outright cannot requeue its job, so the operator does, once Slurm
 * shows that it has ended. The job checks {@code restart} again when it starts, by all its records.
 */
final class Revival {
  /** Starts in a row that are killed before they record an attempt, which the job cannot count. */
  private static final int MOST_UNRECORDED_STARTS = 3;

  private Revival() {}

  static boolean isAskedFor(SlurmJobSpec spec) {
    Restart restart = spec.restart();
    Restart.Cause lost = Restart.Cause.valueOf(Cause.UNRECORDED.name());
    return restart != null
        && (restart.most() > 0 || restart.uncounted().contains(lost))
        && restart.when().contains(lost);
  }

  /**
   * The rows to requeue now. One that is unchanged after a try is one that Slurm will not requeue.
   */
  static List<QueueEntry> due(ObservedJob observed) {
    List<QueueEntry> wanted = wanted(observed);
    boolean givenUp =
        observed.done() instanceof RemoteOperation.Finish
            || (observed.done() instanceof RemoteOperation.Revive tried
                && new HashSet<>(tried.rows()).containsAll(wanted));
    return givenUp ? List.of() : wanted;
  }

  /**
   * The rows for which {@code restart} asks for another attempt. Slurm cannot requeue what only
   * accounting has.
   */
  static List<QueueEntry> wanted(ObservedJob observed) {
    Listing listing = observed.listing();
    JobRecord record = observed.record();
    if (!(isAskedFor(observed.spec()) || record.packed() != null)
        || record.kept() != null
        || listing == null
        || listing.accounted()
        || observed.purged()
        || record.ended()
        || JobRecord.NOBODY.equals(record.start())) {
      return List.of();
    }
    return observed.rows().stream()
        .filter(row -> row.state().equals("FAILED") || row.lostItsNode())
        .filter(row -> observed.isArray() ? elementMayGoOn(observed, row) : mayGoOn(observed, row))
        .toList();
  }

  /**
   * An element's attempts are not read, so each of its requeues counts here. An allocation of a
   * packed array goes on while it gets on.
   */
  private static boolean elementMayGoOn(ObservedJob observed, QueueEntry row) {
    JobRecord.Packed packed = observed.record().packed();
    boolean allowed =
        packed == null
            ? observed.restartPolicy().allows(Cause.UNRECORDED, null, row.restarts() + 1)
            : (packed.tally() == null || !packed.tally().done())
                && row.restarts() - requireNonNullElse(packed.fields().number("attempt"), 0)
                    < Backlog.MOST_FRUITLESS;
    return row.indices() != null
        && allowed
        && IndexSet.parse(row.indices()).stream()
            .noneMatch(observed.record().results()::containsKey);
  }

  private static boolean mayGoOn(ObservedJob observed, QueueEntry row) {
    JobRecord.Attempt attempt = observed.attempt();
    int unrecordedStarts = row.restarts() - (attempt == null ? 0 : attempt.slurmRestarts());
    boolean killed = unrecordedStarts > 0 || (attempt != null && attempt.holdsAllocation());
    if (!killed || unrecordedStarts > MOST_UNRECORDED_STARTS) {
      return false;
    }
    if (attempt == null) {
      return true;
    }
    RestartPolicy restart = observed.restartPolicy();
    long counted =
        Stream.concat(observed.record().earlier().stream(), Stream.of(attempt))
            .filter(one -> restart.counts(cause(one)))
            .count();
    return cause(attempt) != Cause.Cancelled
        && restart.allows(
            cause(attempt),
            attempt.ended().number("exitCode"),
            Math.max((int) counted, observed.record().failedAttempts()));
  }

  private static Cause cause(JobRecord.Attempt attempt) {
    return requireNonNullElse(attempt.cause(), Cause.UNRECORDED);
  }
}
