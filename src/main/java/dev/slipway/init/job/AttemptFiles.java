package dev.slipway.init.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.AttemptHistory;
import dev.slipway.attempt.Blame;
import dev.slipway.attempt.Cause;
import dev.slipway.attempt.Hang;
import dev.slipway.attempt.JobLog;
import dev.slipway.attempt.TaskReports;
import dev.slipway.init.input.SmallFile;
import dev.slipway.init.task.TaskOutput;
import dev.slipway.run.Fields;
import dev.slipway.slurm.HostList;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads what an attempt's decisions rest on from STATE/records/KEY and the job's log. */
final class AttemptFiles {
  private static final int LOG_BYTES = 4 << 20;
  private static final int EARLIER_START_SECONDS = 20;

  /** More than a file system keeps in an inode. */
  private static final int PROBE_BYTES = 4096;

  private final File attempt;
  private final int number;
  private final File records;

  AttemptFiles(File attempt, int number) {
    this.attempt = attempt;
    this.number = number;
    this.records = parent(parent(attempt));
  }

  /**
   * Those of the attempt that a start of the batch script comes to. Its number is Slurm's restart
   * count plus the restarts in place so far; if a start with this count has been, it is that one's
   * last.
   *
   * @param first the attempt's directory if there have been none in place
   */
  static AttemptFiles ofStart(File first, int slurmRestarts) {
    int number = slurmRestarts;
    for (int i = 0; i <= number + 1; i++) {
      Integer count = read(sibling(first, i), "started").number("slurmRestarts");
      if (count != null && count <= slurmRestarts) {
        number = slurmRestarts + i - count;
      }
    }
    return new AttemptFiles(sibling(first, number), number);
  }

  /** The directory of another attempt of the same element. */
  static File sibling(File attempt, int number) {
    String name = attempt.getName();
    return new File(parent(attempt), name.substring(0, name.lastIndexOf('.') + 1) + number);
  }

  /** If Slurm has started this attempt twice, the first start may be about to record its end. */
  void awaitEarlierStart() {
    for (int i = 0; i < EARLIER_START_SECONDS && attempt.isDirectory(); i++) {
      if (read(attempt, "ended").text("time") != null) {
        return;
      }
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
    }
  }

  /** Looks each attempt up by name, since an array's directory may hold very many. */
  AttemptHistory history() {
    String name = attempt.getName();
    List<AttemptHistory.Entry> earlier = new ArrayList<>();
    for (int i = 0; i < number; i++) {
      File other = sibling(attempt, i);
      if (other.isDirectory()) {
        earlier.add(entry(other));
      }
    }
    int submission = 0;
    while (new File(records, "submit." + (submission + 1)).exists()) {
      submission++;
    }
    return new AttemptHistory(
        name,
        new File(records, "cancel").exists(),
        new File(records, "suspend").exists(),
        submission,
        earlier,
        attempt.isDirectory() ? entry(attempt) : null);
  }

  /** Reads the directory anew, because NFS caches "no such file" for what other nodes write. */
  TaskReports reports(File logs) {
    List<String> names = List.of(requireNonNullElse(attempt.list(), new String[0]));
    boolean began = names.contains("coordinator") || new File(logs, "service.log").exists();
    for (String name : names) {
      began |= name.startsWith("rank-");
    }
    Fields failure = read(attempt, "failure");
    return new TaskReports(
        began,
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
        names.contains("hung") ? hang(names) : null);
  }

  private Hang hang(List<String> names) {
    Map<Integer, Hang.Rank> ranks = new TreeMap<>();
    for (String name : names) {
      if (name.matches("rank-[0-9]{1,9}")) {
        Fields rank = read(attempt, name);
        int number = Integer.parseInt(name.substring("rank-".length()));
        Hang.State state =
            switch (requireNonNullElse(rank.text("state"), "")) {
              case "hung" -> Hang.State.WAITING;
              case "stopped" -> Hang.State.STOPPED;
              case "ended" -> Hang.State.ENDED;
              default -> Hang.State.SILENT;
            };
        ranks.put(
            number,
            new Hang.Rank(
                number, rank.text("node"), TaskOutput.name(number, rank.text("role")), state));
      }
    }
    Fields hung = read(attempt, "hung");
    return new Hang(
        requireNonNullElse(hung.number("silentSeconds"), 0),
        hung.text("progressed") != null,
        List.copyOf(ranks.values()));
  }

  /** A record of NODE=NUMBER lines, which nodes have answered with. */
  Map<String, Integer> answers(String record) {
    Fields fields = read(attempt, record);
    Map<String, Integer> answers = new HashMap<>();
    for (String node : fields.values().keySet()) {
      answers.put(node, requireNonNullElse(fields.number(node), 1));
    }
    return answers;
  }

  /** The end of a log from an offset on. One that is no file, or cannot be read, tells nothing. */
  static JobLog log(File file, long start) {
    if (!file.isFile()) {
      return new JobLog("");
    }
    try (RandomAccessFile log = new RandomAccessFile(file, "r")) {
      long length = log.length();
      long from = Math.max(start <= length ? start : 0, length - LOG_BYTES);
      byte[] bytes = new byte[(int) (length - from)];
      log.seek(from);
      log.readFully(bytes);
      return new JobLog(new String(bytes, ISO_8859_1));
    } catch (IOException e) {
      return new JobLog("");
    }
  }

  /** A message if a new file cannot be written beside the attempt's records. */
  @Nullable String probeDisk() {
    File probe = new File(attempt, ".probe");
    try (OutputStream out = new FileOutputStream(probe)) {
      out.write(new byte[PROBE_BYTES]);
    } catch (IOException e) {
      return diskFull() + ": " + e.getMessage();
    } finally {
      probe.delete();
    }
    return null;
  }

  String diskFull() {
    return "the disk of the state directory "
        + parent(parent(records))
        + " is full or cannot be written";
  }

  private static AttemptHistory.Entry entry(File attempt) {
    Fields started = read(attempt, "started");
    Fields ended = read(attempt, "ended");
    Cause cause = Cause.named(ended.text("cause"));
    Instant end = requireNonNullElse(ended.time("time"), Instant.now());
    long seconds =
        end.getEpochSecond() - requireNonNullElse(started.time("time"), end).getEpochSecond();
    return new AttemptHistory.Entry(
        attempt.getName(),
        cause,
        ended.number("exitCode"),
        ended.text("final") != null,
        ended.text("superseded") != null,
        seconds - requireNonNullElse(started.number("wait"), 0),
        new Blame(
            ended.text("rank") == null ? null : ended.text("node"),
            HostList.orNone(cause == null ? started.text("node") : ended.text("dead")),
            HostList.orNone(ended.text("unfit"))));
  }

  /** Opening anything but a file, such as a FIFO, could block for ever. */
  static Fields read(File directory, String name) {
    File file = new File(directory, name);
    return Fields.parse(file.isFile() ? SmallFile.orEmpty(file) : "");
  }

  private static File parent(File file) {
    return requireNonNull(file.getParentFile());
  }
}
