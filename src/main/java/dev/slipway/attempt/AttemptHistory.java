package dev.slipway.attempt;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run's records say when one of its attempts must decide.
 *
 * @param name the deciding attempt's directory: ELEMENT.NUMBER
 * @param cancel whether the operator has marked the run as cancelled
 * @param suspend whether it has marked the run as suspended
 * @param submission the number of the latest submission claim
 * @param earlier the element's earlier attempts, oldest first
 * @param current the deciding attempt's own record, or null if nobody has claimed it
 */
public record AttemptHistory(
    String name,
    boolean cancel,
    boolean suspend,
    int submission,
    List<Entry> earlier,
    @Nullable Entry current) {

  /**
   * One attempt's record.
   *
   * @param conclusive whether the run, or the array element, ended with it
   * @param superseded whether a later start of the batch script has given it up for lost
   * @param seconds how long it ran, or has run so far
   * @param secondsOver how long ago it recorded its end; null if it has not
   */
  public record Entry(
      String name,
      @Nullable Cause recorded,
      @Nullable Integer exitCode,
      boolean conclusive,
      boolean superseded,
      long seconds,
      @Nullable Long secondsOver,
      Blame blame) {
    Cause cause() {
      return recorded == null ? Cause.UNRECORDED : recorded;
    }
  }

  int number() {
    return Integer.parseInt(name.substring(name.lastIndexOf('.') + 1));
  }

  boolean isArray() {
    return !name.startsWith("job.");
  }

  @Nullable Entry previous() {
    return earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
  }

  /** Whether a later start of the batch script has given the deciding attempt up. */
  boolean isOvertaken() {
    return current != null && (current.superseded() || current.conclusive());
  }

  /** How many of the earlier attempts ended of a cause that {@code restart.limit} counts. */
  int counted(RestartPolicy restart) {
    int counted = 0;
    for (Entry entry : earlier) {
      counted += restart.counts(entry.cause()) ? 1 : 0;
    }
    return counted;
  }

  /** Why the operator is stopping the job, if it is. */
  @Nullable Cause ordered() {
    return cancel ? Cause.Cancelled : suspend ? Cause.Suspended : null;
  }
}
