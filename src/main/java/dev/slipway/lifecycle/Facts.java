package dev.slipway.lifecycle;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.launch.Fields;
import dev.slipway.launch.JobDirectory;
import dev.slipway.launch.JobRecord;
import dev.slipway.slurm.QueueEntry;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields of a status that report what the cluster shows, as opposed to our verdict on it. */
record Facts(
    @Nullable String cluster,
    @Nullable String user,
    @Nullable String directory,
    @Nullable String jobId,
    @Nullable String slurmState,
    @Nullable String nodeList,
    @Nullable Integer restarts,
    @Nullable String submitTime,
    @Nullable String expectedStartTime,
    @Nullable String startTime,
    @Nullable String completionTime,
    @Nullable String outputPath,
    @Nullable String coordinator,
    SlurmJobStatus.@Nullable Failure failure,
    SlurmJobStatus.@Nullable Elements array) {

  static Facts stored(SlurmJobStatus s) {
    return new Facts(
        s.cluster(),
        s.user(),
        s.directory(),
        s.jobId(),
        s.slurmState(),
        s.nodeList(),
        s.restarts(),
        s.submitTime(),
        s.expectedStartTime(),
        s.startTime(),
        s.completionTime(),
        s.outputPath(),
        s.coordinator(),
        s.failure(),
        s.array());
  }

  static Facts of(Evidence evidence, Verdict verdict, Observation.Placement placement) {
    SlurmJobStatus stored = evidence.stored();
    String jobId = evidence.jobId();
    QueueEntry row = evidence.row();
    JobRecord.Claim claim = evidence.record().claim();
    JobRecord.Attempt attempt = evidence.attempt();
    Fields started = attempt == null ? new Fields(Map.of()) : attempt.started();
    QueueEntry placed = row != null && !row.waiting() && !row.nodeList().isEmpty() ? row : null;

    return new Facts(
        placement.cluster(),
        placement.user(),
        placement.directory().path(),
        jobId,
        jobId == null ? null : slurmState(evidence, verdict),
        first(
            started.text("nodeList"),
            placed == null || evidence.isArray() ? null : placed.nodeList(),
            stored.nodeList()),
        jobId == null ? null : evidence.restarts(),
        jobId == null
            ? null
            : first(stored.submitTime(), text(claim == null ? null : claim.time())),
        expectedStart(evidence, verdict),
        first(
            text(started.time("time")),
            stored.startTime(),
            text(placed == null ? null : placed.start())),
        verdict.phase().isFinal() && attempt != null ? text(attempt.ended().time("time")) : null,
        first(outputPath(evidence, placement.directory()), stored.outputPath()),
        attempt == null ? stored.coordinator() : attempt.coordinator(),
        verdict.phase() == Phase.Succeeded ? null : failure(evidence),
        evidence.isArray() && jobId != null ? elements(evidence, verdict) : stored.array());
  }

  static @Nullable String text(@Nullable Instant time) {
    return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** A job's own record is often ahead of the last poll, and then implies the state. */
  private static @Nullable String slurmState(Evidence evidence, Verdict verdict) {
    QueueEntry row = evidence.row();
    Phase phase = verdict.phase();
    if (row == null
        && !phase.isFinal()
        && phase == evidence.stored().phase()
        && evidence.stored().slurmState() != null) {
      return evidence.stored().slurmState();
    }
    if (phase.isFinal()) {
      return row != null && row.ended()
          ? row.state()
          : first(Outcome.slurmState(verdict.reason()), evidence.stored().slurmState());
    }
    if (phase == Phase.Running) {
      return row != null && !row.waiting() ? row.state() : "RUNNING";
    }
    return row != null && (!row.running() || verdict.reason().equals("SuspendedBySlurm"))
        ? row.state()
        : "PENDING";
  }

  /** An array has a file for each element, so its output is their folder. */
  private static @Nullable String outputPath(Evidence evidence, JobDirectory directory) {
    JobRecord.Attempt attempt = evidence.record().attempt();
    String file = attempt == null ? null : attempt.started().text("output");
    if (file == null || !evidence.isArray()) {
      return file;
    }
    return evidence.spec().script() == null ? directory.logs() : file.replaceFirst("/[^/]*$", "");
  }

  private static @Nullable String expectedStart(Evidence evidence, Verdict verdict) {
    QueueEntry row = evidence.row();
    if (verdict.phase() != Phase.Queued) {
      return null;
    }
    return row == null
        ? evidence.stored().expectedStartTime()
        : text(row.waiting() ? row.start() : null);
  }

  private static SlurmJobStatus.@Nullable Failure failure(Evidence evidence) {
    JobRecord.Attempt attempt = evidence.record().attempt();
    if (attempt == null || !"Error".equals(attempt.cause()) || !attempt.over()) {
      return evidence.stored().failure();
    }
    return new SlurmJobStatus.Failure(
        attempt.ended().number("rank"), attempt.ended().text("node"), attempt.tail());
  }

  private static SlurmJobStatus.Elements elements(Evidence evidence, Verdict verdict) {
    ArrayTally tally = ArrayTally.of(evidence);
    return (verdict.phase().isFinal() ? tally.closed() : tally).status();
  }

  private static @Nullable String first(@Nullable String... values) {
    return Arrays.stream(values).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
