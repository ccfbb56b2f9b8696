package dev.slipway.site.sessions;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.run.LogNames;
import dev.slipway.run.pack.ElementLine;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One file of a job's output. A number that does not apply is -1.
 *
 * @param role empty for a task that has none, and for what is not a task
 */
record LogFile(
    String path, long size, Source source, int index, int attempt, int rank, String role) {
  /** Who writes a file, in the order in which files are shown. */
  enum Source {
    SERVICE,
    TASK,
    SCRIPT,
    /** Of a packed array. Its index is its allocation's. */
    WORKER,
    SLURM
  }

  static final Comparator<LogFile> ORDER =
      Comparator.comparingInt(LogFile::index)
          .thenComparingInt(
              file -> file.source() == Source.SLURM ? Integer.MAX_VALUE : file.attempt())
          .thenComparing(LogFile::source)
          .thenComparingInt(LogFile::rank)
          .thenComparing(LogFile::path, Comparator.reverseOrder());

  private static final Pattern MESSAGES = Pattern.compile(LogNames.OF_SLURM);
  private static final Pattern OUTPUT = Pattern.compile(LogNames.OF_OUTPUT);
  private static final Pattern OF_WORKER = Pattern.compile(LogNames.OF_WORKER);
  private static final Pattern SCRIPT_OUTPUT =
      Pattern.compile("(\\d{1,18}) (?:job|(\\d{1,9}))\\.(\\d{1,9}) (/.*)");

  /** What one of the records of {@link RemoteFiles#logs} is, if the file is Slipway's. */
  static Optional<LogFile> inLogs(String record) {
    String[] fields = record.split(" ", 2);
    long size = Long.parseLong(fields[0]);
    String path = fields[1].replaceFirst("^\\./", "");
    Matcher messages = MESSAGES.matcher(path);
    if (messages.matches()) {
      return Optional.of(new LogFile(path, size, Source.SLURM, number(messages, 1), -1, -1, ""));
    }
    Matcher worker = OF_WORKER.matcher(path);
    if (worker.matches()) {
      return Optional.of(
          new LogFile(
              path,
              size,
              Source.WORKER,
              number(worker, 1),
              number(worker, 2),
              number(worker, 3),
              ""));
    }
    Matcher output = OUTPUT.matcher(path);
    if (!output.matches()) {
      return Optional.empty();
    }
    int rank = number(output, 3);
    return Optional.of(
        new LogFile(
            path,
            size,
            rank < 0 ? Source.SERVICE : Source.TASK,
            number(output, 1),
            number(output, 2),
            rank,
            rank < 0 ? "service" : requireNonNullElse(output.group(4), "")));
  }

  /** Reads one of the records of {@link RemoteFiles#outputs}. */
  static Optional<LogFile> ofScript(String record) {
    Matcher output = SCRIPT_OUTPUT.matcher(record);
    return output.matches()
        ? Optional.of(
            new LogFile(
                output.group(4),
                Long.parseLong(output.group(1)),
                Source.SCRIPT,
                number(output, 2),
                number(output, 3),
                -1,
                ""))
        : Optional.empty();
  }

  /** Such as "[index 3 attempt 1 rank 0 worker] ". The first attempt goes without saying. */
  String label() {
    String who =
        switch (source) {
          case TASK -> ("rank " + rank + " " + role).strip();
          case SERVICE -> "service";
          case WORKER -> "worker " + rank;
          case SLURM -> role.isEmpty() ? "slurm" : role;
          case SCRIPT -> path.substring(path.lastIndexOf('/') + 1);
        };
    return "["
        + (index < 0 ? "" : (source == Source.WORKER ? "allocation " : "index ") + index + " ")
        + (attempt < 1 || source == Source.SCRIPT ? "" : "attempt " + attempt + " ")
        + who
        + "] ";
  }

  static String label(ElementLine line) {
    return "[index "
        + line.index()
        + (line.attempt() == 0 ? "" : " attempt " + line.attempt())
        + "] ";
  }

  /** Slurm's log of one of a packed array's allocations, which is no element's. */
  LogFile ofAllocation() {
    return source == Source.SLURM
        ? new LogFile(path, size, source, -1, -1, -1, "allocation " + index + " slurm")
        : this;
  }

  private static int number(Matcher match, int group) {
    return match.group(group) == null ? -1 : Integer.parseInt(match.group(group));
  }
}
