package dev.slipway.run;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.slurm.IndexSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array's elements by state, in a size that need not grow with their number. */
public record Tally(Part succeeded, Part failed, Part running, Part pending) {
  /** A packed array's, which also tells of its first failure. */
  public static final String RECORD = "tally";

  /** Of each list of a packed array. */
  public static final int LONGEST_LIST = 4096;

  /** Of an array of which nothing can be read. It is neither done nor a success. */
  public static final Tally UNKNOWN = new Tally(Part.NONE, Part.NONE, Part.NONE, Part.NONE);

  /**
   * The elements in one state.
   *
   * @param indices the lowest of them as ranges, or nothing
   */
  public record Part(int count, String indices) {
    public static final Part NONE = new Part(0, "");

    static Part of(IndexSet all, int longest) {
      return new Part(all.size(), all.toString(longest));
    }

    public boolean isCut() {
      return listed().size() < count;
    }

    Part plus(Part other) {
      IndexSet both = listed().plus(other.listed());
      return new Part(
          count + other.count,
          both.toString(isCut() || other.isCut() ? LONGEST_LIST : Integer.MAX_VALUE));
    }

    private IndexSet listed() {
      return indices.isEmpty() ? IndexSet.EMPTY : IndexSet.parse(indices);
    }
  }

  /** The inverse of {@link #fields}, or null if they are not such. */
  public static @Nullable Tally in(Fields fields) {
    List<Part> parts = new ArrayList<>();
    for (String state : List.of("succeeded", "failed", "running", "pending")) {
      Integer count = fields.number(state);
      Part part =
          new Part(
              requireNonNullElse(count, -1), requireNonNullElse(fields.text(state + "List"), ""));
      try {
        if (part.indices.length() > LONGEST_LIST || part.listed().size() > part.count) {
          return null;
        }
      } catch (IllegalArgumentException e) {
        return null;
      }
      parts.add(part);
    }
    return new Tally(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  /** The lines of the record {@code tally}. */
  public String fields() {
    return field("succeeded", succeeded)
        + field("failed", failed)
        + field("running", running)
        + field("pending", pending);
  }

  private static String field(String state, Part part) {
    return state + "=" + part.count + "\n" + state + "List=" + part.indices + "\n";
  }

  /** That of a job that is over: whatever has not succeeded has failed. */
  public Tally closed() {
    return new Tally(succeeded, failed.plus(running).plus(pending), Part.NONE, Part.NONE);
  }

  /** That of a job that has no nodes for now. */
  public Tally paused() {
    return new Tally(succeeded, failed, Part.NONE, pending.plus(running));
  }

  public int ended() {
    return succeeded.count + failed.count;
  }

  public boolean done() {
    return running.count + pending.count == 0 && ended() > 0;
  }

  public boolean isCut() {
    return succeeded.isCut() || failed.isCut() || running.isCut() || pending.isCut();
  }

  public String summary() {
    return succeeded.count
        + " succeeded, "
        + failed.count
        + " failed"
        + (done() ? "" : ", " + running.count + " running, " + pending.count + " pending");
  }
}
