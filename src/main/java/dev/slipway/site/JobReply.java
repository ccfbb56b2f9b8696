package dev.slipway.site;

import dev.slipway.run.JobRecord;
import org.jspecify.annotations.Nullable;

/** What came of a call about one run. */
public sealed interface JobReply {
  /** The calls before it took too long or said too much, so it was not made. */
  record Postponed() implements JobReply {}

  /** The state directory or the init is gone, so nothing was staged. */
  record Unprepared() implements JobReply {}

  /**
   * The call was made.
   *
   * @param record as it was afterwards
   * @param error what a command that failed said
   */
  record Made(JobRecord record, boolean calledSbatch, @Nullable String error) implements JobReply {}

  /** Another run may still be using what the call needs. */
  record Busy(String why) implements JobReply {}
}
