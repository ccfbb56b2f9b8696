package dev.slipway.lifecycle;

import dev.slipway.attempt.Cause;
import dev.slipway.run.Fields;
import dev.slipway.slurm.TimeLimit;
import org.jspecify.annotations.Nullable;

/** Why an attempt ended, as a sentence without its full stop. */
final class CauseText {
  private CauseText() {}

  static String of(Cause cause, Fields ended, @Nullable Integer exitCode) {
    String detail = ended.text("message") == null ? "" : ": " + ended.text("message");
    return switch (cause) {
      case TimeLimit -> "The job reached its time limit";
      case Preempted -> "The job was preempted";
      case NodeFailure -> "A node of the job failed" + (ended.text("rank") == null ? detail : "");
      case Hung -> "The job hung" + detail;
      case OutOfMemory -> "The job ran out of memory";
      case BuildFailed -> "The build failed" + detail;
      case Cancelled -> "The job was cancelled";
      default -> error(ended, exitCode);
    };
  }

  private static String error(Fields ended, @Nullable Integer exitCode) {
    if (ended.text("cause") == null) {
      return "The job left no record of its end: it could not start, was killed, or found its directory gone or its disk full";
    }
    String who = ended.text("rank") == null ? "The job" : "Rank " + ended.text("rank");
    String where = ended.text("node") == null ? "" : " on " + ended.text("node");
    String how =
        ended.text("message") != null
            ? " failed: " + ended.text("message")
            : exitCode == null ? " failed" : " exited with code " + exitCode;
    return who + where + how;
  }
}
