package dev.slipway.lifecycle;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.api.SlurmJobStatusBuilder;
import dev.slipway.api.Usage;
import dev.slipway.attempt.Cause;
import dev.slipway.remote.Reason;
import dev.slipway.run.ChangeableOption;
import dev.slipway.run.Fields;
import dev.slipway.run.JobDirectory;
import dev.slipway.run.JobRecord;
import dev.slipway.run.Tally;
import dev.slipway.run.UsageCounts;
import dev.slipway.slurm.QueueEntry;
import dev.slipway.slurm.TimeLimit;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fields of a status that report what the cluster shows, as opposed to what we make of it. */
final class StatusFields {
  private static final String A_YEAR = "365-00:00:00";

  private StatusFields() {}

  /** The stored status, with those fields brought up to date. */
  static SlurmJobStatusBuilder of(
      ObservedJob observed, PhaseAndReason shown, Observation.Placement placement) {
    SlurmJobStatus stored = observed.stored();
    String jobId = observed.jobId();
    QueueEntry row = observed.row();
    JobRecord.Claim claim = observed.record().claim();
    JobRecord.Attempt attempt = observed.attempt();
    Fields started = attempt == null ? new Fields(Map.of()) : attempt.started();
    QueueEntry placed = row != null && !row.waiting() && !row.nodeList().isEmpty() ? row : null;

    SlurmJobStatusBuilder status =
        SlurmJobStatusBuilder.builder(stored)
            .cluster(placement.cluster())
            .user(placement.user())
            .directory(placement.directory().path())
            .jobId(jobId)
            .perElement(perElement(observed))
            .nodeList(
                first(
                    started.text("nodeList"),
                    placed == null || observed.isArray() ? null : placed.nodeList(),
                    stored.nodeList()))
            .expectedStartTime(expectedStart(observed, shown))
            .startTime(startTime(observed, placed))
            .completionTime(
                shown.phase().isFinal() && attempt != null
                    ? text(attempt.ended().time("time"))
                    : null)
            .outputPath(first(outputPath(observed, placement.directory()), stored.outputPath()))
            .coordinator(attempt == null ? stored.coordinator() : attempt.coordinator())
            .failure(shown.phase() == Phase.Succeeded ? null : failure(observed))
            .usage(usage(observed))
            .imageDigest(first(stored.imageDigest(), observed.record().imageDigest()))
            .source(first(stored.source(), observed.record().source()));
    if (observed.record().failedAttempts() > 0) {
      status.failedAttempts(observed.record().failedAttempts());
    }
    if (jobId == null) {
      return status
          .slurmState(null)
          .restarts(null)
          .submitTime(null)
          .partition(null)
          .timeLimit(null);
    }
    return status
        .slurmState(slurmState(observed, shown))
        .restarts(observed.restarts())
        .submitTime(first(stored.submitTime(), text(claim == null ? null : claim.time())))
        .array(observed.isArray() ? elements(observed, shown) : stored.array())
        .partition(
            option(observed, ChangeableOption.PARTITION, QueueEntry::partition, stored.partition()))
        .timeLimit(timeLimit(observed));
  }

  static @Nullable String text(@Nullable Instant time) {
    return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** An array keeps the first start that is seen, which may be over before any poll. */
  private static @Nullable String startTime(ObservedJob observed, @Nullable QueueEntry placed) {
    JobRecord.Attempt attempt = observed.record().attempt();
    String recorded = text(attempt == null ? null : attempt.started().time("time"));
    String stored = observed.stored().startTime();
    String polled = text(placed == null ? null : placed.start());
    return observed.isArray() ? first(stored, recorded, polled) : first(recorded, stored, polled);
  }

  /** A job's own record is often ahead of the last poll, and then implies the state. */
  private static @Nullable String slurmState(ObservedJob observed, PhaseAndReason shown) {
    QueueEntry row = observed.row();
    Phase phase = shown.phase();
    if (row == null
        && !phase.isFinal()
        && phase == observed.stored().phase()
        && observed.stored().slurmState() != null) {
      return observed.stored().slurmState();
    }
    if (phase.isFinal()) {
      return row != null && row.ended()
          ? row.state()
          : first(SlurmStates.stateOf(shown), observed.stored().slurmState());
    }
    if (phase == Phase.Running) {
      return row != null && !row.waiting() ? row.state() : "RUNNING";
    }
    return row != null && (!row.running() || Reason.SuspendedBySlurm.is(shown.reason()))
        ? row.state()
        : "PENDING";
  }

  /** An array has a file for each element, so its output is their folder. */
  private static @Nullable String outputPath(ObservedJob observed, JobDirectory directory) {
    JobRecord.Attempt attempt = observed.record().attempt();
    String file = attempt == null ? null : attempt.started().text("output");
    if (file == null || !observed.isArray()) {
      return file;
    }
    return observed.spec().script() == null ? directory.logs() : file.replaceFirst("/[^/]*$", "");
  }

  private static @Nullable String expectedStart(ObservedJob observed, PhaseAndReason shown) {
    QueueEntry row = observed.row();
    if (shown.phase() != Phase.Queued) {
      return null;
    }
    return row == null
        ? observed.stored().expectedStartTime()
        : text(row.waiting() ? row.start() : null);
  }

  private static SlurmJobStatus.@Nullable Failure failure(ObservedJob observed) {
    JobRecord.Packed packed = observed.record().packed();
    if (packed != null && blamesATask(Cause.named(packed.fields().text("cause")))) {
      Fields first = packed.fields();
      return new SlurmJobStatus.Failure(
          0, first.text("node"), packed.tail(), first.number("index"));
    }
    JobRecord.Attempt attempt = observed.record().attempt();
    if (attempt == null || !attempt.over() || !blamesATask(attempt.cause())) {
      return observed.stored().failure();
    }
    return new SlurmJobStatus.Failure(
        attempt.ended().number("rank"),
        attempt.ended().text("node"),
        attempt.tail(),
        packed == null ? attempt.index() : null);
  }

  /** By the job's own record, since one that was staged by an earlier release shares its folder. */
  private static @Nullable Boolean perElement(ObservedJob observed) {
    JobRecord.Attempt any = observed.record().attempt();
    return (any != null && any.started().text("perElement") != null)
        ? Boolean.TRUE
        : observed.stored().perElement();
  }

  private static boolean blamesATask(@Nullable Cause cause) {
    return cause != null && (cause.isCrash() || cause == Cause.Hung || cause == Cause.BuildFailed);
  }

  private static @Nullable Usage usage(ObservedJob observed) {
    UsageCounts counts = observed.record().usage();
    return counts == null
        ? observed.stored().usage()
        : new Usage(
            counts.cpuMillis() == 0 ? null : Math.round(counts.cpuMillis() / 1000.0),
            counts.peakBytes() == 0 ? null : counts.peakBytes(),
            counts.gpuSeconds());
  }

  private static SlurmJobStatus.Elements elements(ObservedJob observed, PhaseAndReason shown) {
    Tally tally = ArrayTally.of(observed);
    return ArrayTally.status(shown.phase().isFinal() ? tally.closed() : tally);
  }

  /** As Slurm lists it or, until it has, as it was asked for. */
  private static @Nullable String option(
      ObservedJob observed,
      ChangeableOption option,
      Function<QueueEntry, String> column,
      @Nullable String stored) {
    QueueEntry row = observed.row();
    return row != null && !column.apply(row).isEmpty()
        ? column.apply(row)
        : first(stored, observed.record().options().inForce().get(option));
  }

  /** Where neither the job nor its partition sets a limit, Slurm's scheduler may fill in a year. */
  private static @Nullable String timeLimit(ObservedJob observed) {
    String limit =
        clock(
            option(
                observed,
                ChangeableOption.TIME,
                QueueEntry::timeLimit,
                observed.stored().timeLimit()));
    boolean asked = observed.record().options().inForce().containsKey(ChangeableOption.TIME);
    return !asked && A_YEAR.equals(limit) ? TimeLimit.UNLIMITED.slurm() : limit;
  }

  /** In whole minutes, as Slurm keeps it. squeue also has words for a limit that is not settled. */
  private static @Nullable String clock(@Nullable String limit) {
    try {
      long minutes = limit == null ? -1 : TimeLimit.parse(limit).minutes();
      return minutes < 0
          ? null
          : (minutes == 0 ? TimeLimit.UNLIMITED : new TimeLimit(60 * minutes)).slurm();
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static @Nullable String first(@Nullable String... values) {
    return Arrays.stream(values).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
