package dev.slipway.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.Restart;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.launch.Fields;
import dev.slipway.launch.JobRecord;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.SbatchAnswer;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether a job has ended for good, and how. */
final class Outcome {
  private static final Map<String, String> REASON_OF_STATE =
      Map.of(
          "COMPLETED", "Succeeded",
          "FAILED", "Error",
          "CANCELLED", "Cancelled",
          "TIMEOUT", "TimeLimit",
          "DEADLINE", "TimeLimit",
          "NODE_FAIL", "NodeFailure",
          "BOOT_FAIL", "NodeFailure",
          "OUT_OF_MEMORY", "OutOfMemory",
          "PREEMPTED", "Preempted");

  private static final Map<String, String> STATE_OF_REASON =
      Map.of(
          "Completed", "COMPLETED",
          "Error", "FAILED",
          "Cancelled", "CANCELLED",
          "DependencyFailed", "CANCELLED",
          "TimeLimit", "TIMEOUT",
          "NodeFailure", "NODE_FAIL",
          "OutOfMemory", "OUT_OF_MEMORY",
          "Preempted", "PREEMPTED");

  private Outcome() {}

  /** The final verdict, or null while the job may still run. */
  static @Nullable PhaseAndReason of(ObservedJob observed, Dependencies dependencies) {
    JobRecord record = observed.record();
    JobRecord.Attempt attempt = observed.attempt();
    if (record.verdict() != null) {
      return PhaseAndReason.in(record.verdict());
    }
    if (attempt != null && attempt.conclusive()) {
      return because(requireNonNullElse(attempt.cause(), "Error"), observed, "");
    }
    if (observed.jobId() == null) {
      return observed.purged() && observed.listing() != null
          ? lost(observed)
          : neverAccepted(observed);
    }
    QueueEntry row = observed.row();
    boolean blocked = row != null && row.reason().startsWith("Dependency");
    if (record.winner() == null
        && dependencies instanceof Dependencies.Unmeetable unmeetable
        && (blocked || observed.goneFromSlurm())) {
      return PhaseAndReason.failed("DependencyFailed", unmeetable.why());
    }
    if (record.winner() == null && row != null && row.reason().equals("DependencyNeverSatisfied")) {
      return PhaseAndReason.failed(
          "DependencyFailed",
          "A job that this one depends on ended the wrong way (Slurm: DependencyNeverSatisfied).");
    }
    if (observed.isArray() && record.winner() != null) {
      return ofArray(observed);
    }
    return observed.goneFromSlurm() ? afterSlurm(observed) : unwantedRequeue(observed);
  }

  /** The state that goes with a reason, for a job whose own record came before Slurm's word. */
  static @Nullable String slurmState(String reason) {
    return STATE_OF_REASON.get(reason);
  }

  private static @Nullable PhaseAndReason neverAccepted(ObservedJob observed) {
    JobRecord.Claim claim = observed.record().claim();
    if (claim == null
        || !(observed.answer() instanceof SbatchAnswer.Refused refused)
        || (claim.contested() && observed.listing() == null)) {
      return null;
    }
    return Submitter.outranByDependency(observed, refused)
        ? null
        : PhaseAndReason.failed("Rejected", "The cluster refused the job: " + refused.why());
  }

  private static @Nullable PhaseAndReason ofArray(ObservedJob observed) {
    ArrayTally tally = ArrayTally.of(observed);
    if (!tally.done()) {
      return null;
    }
    String summary = "Of the array's elements, " + tally.summary() + ".";
    if (tally.failed().isEmpty()) {
      return new PhaseAndReason(Phase.Succeeded, "Completed", summary, 0);
    }
    JobRecord.Attempt first =
        observed.record().results().values().stream().anyMatch(code -> code != 0)
            ? observed.record().attempt()
            : null;
    QueueEntry row = observed.row();
    String reason =
        first != null
            ? first.cause()
            : row != null && !row.state().equals("COMPLETED")
                ? REASON_OF_STATE.get(row.state())
                : null;
    return new PhaseAndReason(
        Phase.Failed,
        requireNonNullElse(reason, "Lost"),
        summary,
        first == null ? null : first.ended().number("exitCode"));
  }

  /** Slurm is done with a job that left no last word of its own. */
  private static @Nullable PhaseAndReason afterSlurm(ObservedJob observed) {
    QueueEntry row = observed.row();
    if (row != null) {
      return because(
          requireNonNull(REASON_OF_STATE.get(row.state())),
          observed,
          " (Slurm: " + row.state() + ")");
    }
    JobRecord.Attempt attempt = observed.attempt();
    String cause = attempt == null ? null : attempt.cause();
    if (cause != null
        && REASON_OF_STATE.containsValue(cause)
        && !restartWanted(observed.spec(), cause)) {
      return because(cause, observed, "");
    }
    return Submitter.droppedBySlurm(observed) ? null : lost(observed);
  }

  /**
   * Slurm requeues for causes of its own. The job would refuse to run, but only once it had nodes.
   */
  private static @Nullable PhaseAndReason unwantedRequeue(ObservedJob observed) {
    JobRecord.Attempt attempt = observed.attempt();
    QueueEntry row = observed.row();
    if (observed.spec().script() != null
        || attempt == null
        || row == null
        || !row.waiting()
        || row.restarts() <= attempt.number()) {
      return null;
    }
    String cause = requireNonNullElse(attempt.cause(), "NodeFailure");
    boolean counted =
        Arrays.stream(Restart.Cause.values()).anyMatch(known -> known.name().equals(cause));
    return counted && !restartWanted(observed.spec(), cause) ? because(cause, observed, "") : null;
  }

  private static boolean restartWanted(SlurmJobSpec spec, String cause) {
    Restart restart = spec.restart();
    return restart != null
        && restart.when().stream().anyMatch(wanted -> wanted.name().equals(cause));
  }

  private static PhaseAndReason lost(ObservedJob observed) {
    return PhaseAndReason.failed(
        "Lost",
        observed.purged()
            ? "The job's directory is gone, and Slurm has no such job."
            : "Slurm no longer knows job "
                + observed.jobId()
                + ", and the job left no record of how it ended.");
  }

  private static PhaseAndReason because(String cause, ObservedJob observed, String quote) {
    JobRecord.Attempt attempt = observed.attempt();
    QueueEntry row = observed.row();
    Fields ended = attempt == null ? new Fields(Map.of()) : attempt.ended();
    Integer exitCode = ended.number("exitCode");
    if (exitCode == null && row != null && row.ended() && row.exitCode() != 0) {
      exitCode = row.exitCode();
    }
    if (cause.equals("Succeeded")) {
      return new PhaseAndReason(Phase.Succeeded, "Completed", "The job succeeded" + quote + ".", 0);
    }
    String what =
        switch (cause) {
          case "TimeLimit" -> "The job reached its time limit";
          case "Preempted" -> "The job was preempted";
          case "NodeFailure" -> "A node of the job failed";
          case "OutOfMemory" -> "The job ran out of memory";
          case "Cancelled" -> "The job was cancelled";
          default -> error(ended, exitCode);
        };
    String spent =
        restartWanted(observed.spec(), cause) && attempt != null && attempt.conclusive()
            ? ", and restart.limit is used up"
            : "";
    return new PhaseAndReason(Phase.Failed, cause, what + spent + quote + ".", exitCode);
  }

  private static String error(Fields ended, @Nullable Integer exitCode) {
    if (ended.text("cause") == null) {
      return "The job left no record of its end: it could not start, was killed or lost its directory";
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
