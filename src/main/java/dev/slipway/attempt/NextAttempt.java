package dev.slipway.attempt;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.slurm.HostRanges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Where the next attempt runs, and how soon.
 *
 * @param attempts all that come before it
 */
record NextAttempt(RestartPolicy restart, List<AttemptHistory.Entry> attempts, NodeReports nodes) {
  /** Errors in a row, each after less time than this, are a crash loop. */
  private static final int SHORT_SECONDS = 30;

  private static final int LONGEST_BACK_OFF_SECONDS = 60;

  Set<String> suspects() {
    return Suspects.after(attempts);
  }

  /** Its nodes, with a suspect one only where there is no other; none if there are too few. */
  List<String> among(List<String> usable) {
    Set<String> suspects = suspects();
    List<String> sound = new ArrayList<>();
    List<String> suspect = new ArrayList<>();
    for (String node : usable) {
      (suspects.contains(node) ? suspect : sound).add(node);
    }
    sound.addAll(suspect);
    int needed = nodes.allocation().size() - restart.spareNodes();
    return sound.size() < needed ? List.of() : sound.subList(0, needed);
  }

  /** Whether the job would rather be requeued than run on these. */
  boolean shuns(List<String> chosen) {
    return restart.excludeSuspectNodes() && !Collections.disjoint(chosen, suspects());
  }

  /** Whether Slurm may have a list of suspects from an earlier attempt, or should get one now. */
  boolean concernsSlurm() {
    return restart.excludeSuspectNodes() && Suspects.everIn(attempts);
  }

  /** Whether there have been suspects, and are none now. */
  boolean cleared() {
    return suspects().isEmpty() && Suspects.everIn(attempts);
  }

  /** A node that is lost may run its tasks until their lease is over. */
  int leaseInPlace() {
    boolean lost =
        !attempts.isEmpty() && !attempts.get(attempts.size() - 1).blame().dead().isEmpty();
    return lost
        ? Math.max(0, RestartPolicy.LEASE_SECONDS - Math.max(0, nodes.surveySeconds() - 1))
        : 0;
  }

  /**
   * Only after a crash has srun seen every task go. Otherwise one may live on a node that Slurm
   * cannot reach, until its lease is over; that runs from the end on record, or else from now.
   */
  int leaseAfterRequeue() {
    AttemptHistory.Entry last = attempts.isEmpty() ? null : attempts.get(attempts.size() - 1);
    if (last == null || (last.secondsOver() != null && last.cause().isCrash())) {
      return 0;
    }
    long over = Math.max(0, requireNonNullElse(last.secondsOver(), 0L));
    return (int) Math.max(0, RestartPolicy.LEASE_SECONDS - over);
  }

  /** None after one crash; then a second, doubling. */
  int backOffSeconds() {
    int crashes = 0;
    for (AttemptHistory.Entry attempt : attempts) {
      boolean quick = attempt.cause().isCrash() && attempt.seconds() < SHORT_SECONDS;
      crashes = quick ? crashes + 1 : 0;
    }
    return crashes < 2 ? 0 : (int) Math.min(LONGEST_BACK_OFF_SECONDS, Math.pow(2, crashes - 2));
  }

  Next begin(int number, List<String> chosen, int waitSeconds) {
    Set<String> avoided = new TreeSet<>();
    if (restart.excludeSuspectNodes() || restart.spareNodes() > 0) {
      avoided.addAll(suspects());
      avoided.removeAll(new HashSet<>(chosen));
    }
    return new Next.Begin(
        number,
        waitSeconds,
        restart.spareNodes() > 0 ? HostRanges.of(chosen) : "",
        HostRanges.of(avoided));
  }
}
