package dev.slipway.attempt;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which nodes a run should keep off, by what its attempts have said against them. */
final class Suspects {
  /** A check that fails on new nodes in so many attempts in a row would fail on any. */
  private static final int CHECKS_IN_A_ROW = 3;

  private Suspects() {}

  static Set<String> after(List<AttemptHistory.Entry> attempts) {
    Set<String> suspects = new TreeSet<>(failedTwice(attempts));
    suspects.addAll(unfit(attempts));
    for (AttemptHistory.Entry attempt : attempts) {
      suspects.addAll(attempt.blame().dead());
    }
    return suspects;
  }

  /** Whether any node has been suspect at any time, even if it no longer is. */
  static boolean everIn(List<AttemptHistory.Entry> attempts) {
    for (int i = 0; i < attempts.size(); i++) {
      Blame blame = attempts.get(i).blame();
      if (!blame.dead().isEmpty() || !blame.unfit().isEmpty() || repeatedAt(attempts, i) != null) {
        return true;
      }
    }
    return false;
  }

  private static Set<String> unfit(List<AttemptHistory.Entry> attempts) {
    Set<String> unfit = new HashSet<>();
    int inARow = 0;
    for (AttemptHistory.Entry attempt : attempts) {
      inARow = unfit.addAll(attempt.blame().unfit()) ? inARow + 1 : 0;
      if (inARow == CHECKS_IN_A_ROW) {
        return Set.of();
      }
    }
    return unfit;
  }

  /**
   * A failure that follows the job is no node's: one that came on another node just before, or that
   * the next two attempts have on another.
   */
  private static Set<String> failedTwice(List<AttemptHistory.Entry> attempts) {
    Set<String> nodes = new HashSet<>();
    for (int i = 1; i < attempts.size(); i++) {
      String node = repeatedAt(attempts, i);
      if (node == null) {
        continue;
      }
      String before = i < 2 ? null : firstFailure(attempts.get(i - 2));
      if (before == null
          || before.equals(node)
          || !Objects.equals(attempts.get(i).exitCode(), attempts.get(i - 2).exitCode())) {
        nodes.add(node);
      } else if (nodes.contains(before)) {
        return Set.of();
      }
    }
    return nodes;
  }

  /** The node that had the first failure of this attempt and of the one before it, if one did. */
  private static @Nullable String repeatedAt(List<AttemptHistory.Entry> attempts, int index) {
    String node = index < 1 ? null : firstFailure(attempts.get(index));
    return node != null && node.equals(firstFailure(attempts.get(index - 1))) ? node : null;
  }

  private static @Nullable String firstFailure(AttemptHistory.Entry attempt) {
    boolean ofTasks = attempt.cause() == Cause.Error || attempt.cause() == Cause.Hung;
    return ofTasks ? attempt.blame().firstFailure() : null;
  }
}
