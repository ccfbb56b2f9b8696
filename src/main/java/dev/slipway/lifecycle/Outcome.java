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
  static @Nullable Verdict of(Evidence evidence, Dependencies dependencies) {
    JobRecord record = evidence.record();
    JobRecord.Attempt attempt = evidence.attempt();
    if (record.verdict() != null) {
      return Verdict.in(record.verdict());
    }
    if (attempt != null && attempt.conclusive()) {
      return because(requireNonNullElse(attempt.cause(), "Error"), evidence, "");
    }
    if (evidence.jobId() == null) {
      return evidence.purged() && evidence.listing() != null
          ? lost(evidence)
          : neverAccepted(evidence);
    }
    QueueEntry row = evidence.row();
    boolean blocked = row != null && row.reason().startsWith("Dependency");
    if (record.winner() == null
        && dependencies instanceof Dependencies.Unmeetable unmeetable
        && (blocked || evidence.goneFromSlurm())) {
      return Verdict.failed("DependencyFailed", unmeetable.why());
    }
    if (record.winner() == null && row != null && row.reason().equals("DependencyNeverSatisfied")) {
      return Verdict.failed(
          "DependencyFailed",
          "A job that this one depends on ended the wrong way (Slurm: DependencyNeverSatisfied).");
    }
    if (evidence.isArray() && record.winner() != null) {
      return ofArray(evidence);
    }
    return evidence.goneFromSlurm() ? afterSlurm(evidence) : unwantedRequeue(evidence);
  }

  /** The state that goes with a reason, for a job whose own record came before Slurm's word. */
  static @Nullable String slurmState(String reason) {
    return STATE_OF_REASON.get(reason);
  }

  private static @Nullable Verdict neverAccepted(Evidence evidence) {
    JobRecord.Claim claim = evidence.record().claim();
    if (claim == null
        || !(evidence.answer() instanceof SbatchAnswer.Refused refused)
        || (claim.contested() && evidence.listing() == null)) {
      return null;
    }
    return Submitter.outranByDependency(evidence, refused)
        ? null
        : Verdict.failed("Rejected", "The cluster refused the job: " + refused.why());
  }

  private static @Nullable Verdict ofArray(Evidence evidence) {
    ArrayTally tally = ArrayTally.of(evidence);
    if (!tally.done()) {
      return null;
    }
    String summary = "Of the array's elements, " + tally.summary() + ".";
    if (tally.failed().isEmpty()) {
      return new Verdict(Phase.Succeeded, "Completed", summary, 0);
    }
    JobRecord.Attempt first =
        evidence.record().results().values().stream().anyMatch(code -> code != 0)
            ? evidence.record().attempt()
            : null;
    QueueEntry row = evidence.row();
    String reason =
        first != null
            ? first.cause()
            : row != null && !row.state().equals("COMPLETED")
                ? REASON_OF_STATE.get(row.state())
                : null;
    return new Verdict(
        Phase.Failed,
        requireNonNullElse(reason, "Lost"),
        summary,
        first == null ? null : first.ended().number("exitCode"));
  }

  /** Slurm is done with a job that left no last word of its own. */
  private static @Nullable Verdict afterSlurm(Evidence evidence) {
    QueueEntry row = evidence.row();
    if (row != null) {
      return because(
          requireNonNull(REASON_OF_STATE.get(row.state())),
          evidence,
          " (Slurm: " + row.state() + ")");
    }
    JobRecord.Attempt attempt = evidence.attempt();
    String cause = attempt == null ? null : attempt.cause();
    if (cause != null
        && REASON_OF_STATE.containsValue(cause)
        && !restartWanted(evidence.spec(), cause)) {
      return because(cause, evidence, "");
    }
    return Submitter.droppedBySlurm(evidence) ? null : lost(evidence);
  }

  /**
   * Slurm requeues for causes of its own. The job would refuse to run, but only once it had nodes.
   */
  private static @Nullable Verdict unwantedRequeue(Evidence evidence) {
    JobRecord.Attempt attempt = evidence.attempt();
    QueueEntry row = evidence.row();
    if (evidence.spec().script() != null
        || attempt == null
        || row == null
        || !row.waiting()
        || row.restarts() <= attempt.number()) {
      return null;
    }
    String cause = requireNonNullElse(attempt.cause(), "NodeFailure");
    boolean counted =
        Arrays.stream(Restart.Cause.values()).anyMatch(known -> known.name().equals(cause));
    return counted && !restartWanted(evidence.spec(), cause) ? because(cause, evidence, "") : null;
  }

  private static boolean restartWanted(SlurmJobSpec spec, String cause) {
    Restart restart = spec.restart();
    return restart != null
        && restart.when().stream().anyMatch(wanted -> wanted.name().equals(cause));
  }

  private static Verdict lost(Evidence evidence) {
    return Verdict.failed(
        "Lost",
        evidence.purged()
            ? "The job's directory is gone, and Slurm has no such job."
            : "Slurm no longer knows job "
                + evidence.jobId()
                + ", and the job left no record of how it ended.");
  }

  private static Verdict because(String cause, Evidence evidence, String quote) {
    JobRecord.Attempt attempt = evidence.attempt();
    QueueEntry row = evidence.row();
    Fields ended = attempt == null ? new Fields(Map.of()) : attempt.ended();
    Integer exitCode = ended.number("exitCode");
    if (exitCode == null && row != null && row.ended() && row.exitCode() != 0) {
      exitCode = row.exitCode();
    }
    if (cause.equals("Succeeded")) {
      return new Verdict(Phase.Succeeded, "Completed", "The job succeeded" + quote + ".", 0);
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
        restartWanted(evidence.spec(), cause) && attempt != null && attempt.conclusive()
            ? ", and restart.limit is used up"
            : "";
    return new Verdict(Phase.Failed, cause, what + spent + quote + ".", exitCode);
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
