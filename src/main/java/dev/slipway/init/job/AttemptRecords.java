package dev.slipway.init.job;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.AttemptHistory;
import dev.slipway.attempt.Blame;
import dev.slipway.attempt.Cause;
import dev.slipway.attempt.Hang;
import dev.slipway.attempt.JobLog;
import dev.slipway.attempt.TaskReports;
import dev.slipway.init.input.Numbers;
import dev.slipway.run.Fields;
import dev.slipway.run.LogNames;
import dev.slipway.run.UsageCounts;
import dev.slipway.slurm.HostList;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads what the job's decisions rest on from the run's records. docs/architecture.md lists them.
 */
final class AttemptRecords {
  /** The workload creates it to say that its work is done. */
  static final String DONE = "done";

  private static final int RECORD_BYTES = 1 << 20;
  private static final int LOG_BYTES = 4 << 20;
  private static final String RANK = "rank-";

  private final BatchStart job;
  private final Disk disk;
  private final String records;

  AttemptRecords(BatchStart job, Disk disk) {
    this.job = job;
    this.disk = disk;
    this.records = job.directory().records();
  }

  /**
   * The number of the attempt that this start comes to: Slurm's restart count plus the restarts in
   * place so far. If a start with this count has been, it is that one's last.
   */
  int numberOfThisStart() {
    int number = job.restarts();
    if (number > 0) {
      for (String name : disk.refresh(records + "/attempts", job.element() + ".")) {
        disk.refresh(job.attempt(name), "");
      }
    }
    for (int i = 0; i <= number + 1; i++) {
      Integer count = read(i, "started").number("slurmRestarts");
      if (count != null && count <= job.restarts()) {
        number = job.restarts() + i - count;
      }
    }
    return number;
  }

  /** Whether the attempt has been claimed, and has not recorded its end. */
  boolean isOpen(int number) {
    return disk.exists(job.attempt(number)) && read(number, "ended").text("time") == null;
  }

  /** Looks each attempt up by name, since an array's directory may hold very many. */
  AttemptHistory history(int number, long now) {
    List<String> names = disk.refresh(records, "");
    List<AttemptHistory.Entry> earlier = new ArrayList<>();
    for (int i = 0; i < number; i++) {
      if (disk.exists(job.attempt(i))) {
        earlier.add(entry(i, now));
      }
    }
    int submission = 0;
    while (names.contains("submit." + (submission + 1))) {
      submission++;
    }
    return new AttemptHistory(
        job.attemptName(number),
        names.contains("cancel"),
        names.contains("suspend"),
        submission,
        earlier,
        disk.exists(job.attempt(number)) ? entry(number, now) : null);
  }

  TaskReports reports(int number) {
    Set<String> names = new HashSet<>(disk.refresh(job.attempt(number), ""));
    if (job.settings().script() != null) {
      boolean started = names.contains("script-started");
      return new TaskReports(started, started, names.contains(DONE), false, false, null, null);
    }
    Map<Integer, Fields> ranks = ranks(number);
    Fields first = ranks.get(0);
    boolean started = first != null && Objects.equals(first.number("tasks"), ranks.size());
    boolean ignored = started;
    for (Fields rank : ranks.values()) {
      ignored &= "ignored".equals(rank.text("checkpoint"));
    }
    Fields failure = read(number, "failure");
    return new TaskReports(
        !ranks.isEmpty()
            || names.contains("coordinator")
            || disk.exists(job.logs(number) + "/" + LogNames.SERVICE),
        started,
        ignored || names.contains(DONE),
        names.contains("stopped"),
        names.contains("cut-off"),
        names.contains("failure")
            ? new TaskReports.Failure(
                failure.number("exitCode"),
                failure.text("rank"),
                failure.text("node"),
                failure.text("log"),
                failure.text("message"))
            : null,
        names.contains("hung") ? hang(read(number, "hung"), ranks) : null);
  }

  /** Whether srun has been started, or is about to be. */
  boolean hasLaunched(int number) {
    return disk.exists(job.attempt(number) + "/enter");
  }

  boolean hasScratch(int number) {
    return disk.exists(job.attempt(number) + "/scratch");
  }

  /** The job's log from an offset on. One that is no file, or cannot be read, tells nothing. */
  JobLog log(long from) {
    return new JobLog(disk.read(job.stderr(), from, LOG_BYTES));
  }

  long logSize() {
    return disk.size(job.stderr());
  }

  /**
   * What this attempt and those before it have used. One that recorded its end has the total so
   * far, and one that lost its node only what its ranks last wrote.
   */
  UsageCounts usage(int number, long now) {
    UsageCounts total = usageOfOne(number, now);
    for (int i = number - 1; i >= 0; i--) {
      UsageCounts recorded = UsageCounts.parse(read(i, "ended").text("usage"));
      if (recorded != null) {
        return total.plus(recorded);
      }
      total = total.plus(usageOfOne(i, 0));
    }
    return total;
  }

  /** It ran until the given second, or with 0 until a rank last wrote. */
  private UsageCounts usageOfOne(int number, long until) {
    UsageCounts sum = UsageCounts.NONE;
    long end = until;
    for (Map.Entry<Integer, Fields> rank : ranks(number).entrySet()) {
      Fields counts = rank.getValue();
      sum = sum.plus(new UsageCounts(count(counts, "cpuMillis"), count(counts, "peakBytes"), 0));
      if (until == 0) {
        end = Math.max(end, disk.modified(job.attempt(number) + "/" + RANK + rank.getKey()));
      }
    }
    Instant start = read(number, "started").time("time");
    long seconds = start == null ? 0 : Math.max(0, end - start.getEpochSecond());
    return sum.plus(new UsageCounts(0, 0, job.gpus() * seconds));
  }

  private static long count(Fields fields, String name) {
    return Math.max(0, Numbers.orNone(requireNonNullElse(fields.text(name), "")));
  }

  private Map<Integer, Fields> ranks(int number) {
    Map<Integer, Fields> ranks = new TreeMap<>();
    for (String name : disk.list(job.attempt(number))) {
      long rank = name.startsWith(RANK) ? Numbers.orNone(name.substring(RANK.length())) : -1;
      if (rank >= 0 && rank <= Integer.MAX_VALUE) {
        // A rank's record has its variables, which thousands of ranks must not all keep in memory.
        Fields all = read(number, name);
        ranks.put(
            (int) rank,
            all.only("node", "role", "state", "checkpoint", "cpuMillis", "peakBytes", "tasks"));
      }
    }
    return ranks;
  }

  private static Hang hang(Fields hung, Map<Integer, Fields> records) {
    List<Hang.Rank> ranks = new ArrayList<>();
    for (Map.Entry<Integer, Fields> record : records.entrySet()) {
      Fields rank = record.getValue();
      Hang.State state =
          switch (requireNonNullElse(rank.text("state"), "")) {
            case "hung" -> Hang.State.WAITING;
            case "stopped" -> Hang.State.STOPPED;
            case "ended" -> Hang.State.ENDED;
            default -> Hang.State.SILENT;
          };
      String log = LogNames.ofTask(record.getKey(), rank.text("role"));
      ranks.add(new Hang.Rank(record.getKey(), rank.text("node"), log, state));
    }
    return new Hang(
        requireNonNullElse(hung.number("silentSeconds"), 0),
        hung.text("progressed") != null,
        ranks);
  }

  private AttemptHistory.Entry entry(int number, long now) {
    Fields started = read(number, "started");
    Fields ended = read(number, "ended");
    Cause cause = Cause.named(ended.text("cause"));
    Instant over = ended.time("time");
    long end = over == null ? now : over.getEpochSecond();
    Instant start = started.time("time");
    long seconds = start == null ? 0 : end - start.getEpochSecond();
    return new AttemptHistory.Entry(
        job.attemptName(number),
        cause,
        ended.number("exitCode"),
        ended.text("final") != null,
        ended.text("superseded") != null,
        seconds - requireNonNullElse(started.number("wait"), 0),
        over == null ? null : Long.valueOf(now - end),
        new Blame(
            ended.text("rank") == null ? null : ended.text("node"),
            HostList.orNone(cause == null ? started.text("node") : ended.text("dead")),
            HostList.orNone(ended.text("unfit"))));
  }

  Fields read(int number, String record) {
    return Fields.parse(disk.read(job.attempt(number) + "/" + record, 0, RECORD_BYTES));
  }
}
