package dev.slipway.init.job;

import dev.slipway.attempt.Cause;
import dev.slipway.attempt.Effect;
import dev.slipway.attempt.Ending;
import dev.slipway.attempt.LogTail;
import dev.slipway.attempt.Next;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.run.LogNames;
import dev.slipway.run.UsageCounts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the records that the operator reads, which it may do at any moment. What only informs is
 * left out if it cannot be written, since the job must go on to record its end.
 */
final class RecordWriter {
  /** Overwriting these later needs no space, so it works on a disk that has filled. */
  private static final String BLANKS = " ".repeat(4000);

  private static final int ENDED_BYTES = 1 << 16;

  private final BatchStart job;
  private final Disk disk;
  private final BestEffort tries;
  private final String records;

  /** What has come of the wish to begin an attempt. */
  enum Claim {
    WON,
    TAKEN,
    NO_SPACE
  }

  RecordWriter(BatchStart job, Disk disk) {
    this.job = job;
    this.disk = disk;
    this.tries = new BestEffort(disk);
    this.records = job.directory().records();
  }

  /** Claims the attempt, and records its start. */
  Claim begin(Next.Begin begin, long now) {
    String attempt = job.attempt(begin.number());
    boolean script = job.settings().script() != null;
    String firstLog = LogNames.ofTask(0, job.settings().firstRole());
    try {
      disk.claimDirectory(records + "/attempts");
      if (!disk.claimDirectory(attempt)) {
        return Claim.TAKEN;
      }
      disk.write(attempt + "/ended", 0, BLANKS);
      linkWorkdir();
      List<String> started =
          List.of(
              "node=" + job.node(),
              "nodeList=" + (begin.nodes().isEmpty() ? job.nodeList() : begin.nodes()),
              "time=" + now,
              "slurmRestarts=" + job.restarts(),
              "wait=" + begin.waitSeconds(),
              "excluded=" + begin.excluded(),
              "workdir=" + job.workdir(),
              "stdout=" + job.stdout(),
              "stderr=" + job.stderr(),
              "output=" + (script ? job.stdout() : job.logs(begin.number()) + "/" + firstLog),
              "init=" + job.settings().init(),
              "perElement=" + (job.settings().perElement() ? "1" : ""));
      disk.write(attempt + "/started", 0, String.join("\n", started) + "\n");
      if (!script) {
        disk.write(attempt + "/reserve", 0, BLANKS);
      }
    } catch (IOException e) {
      return Claim.NO_SPACE;
    }
    announce();
    return Claim.WON;
  }

  /** Adds to an attempt's record of its end, and leaves every earlier byte as it is. */
  boolean note(String attempt, List<String> fields) {
    String ended = job.attempt(attempt) + "/ended";
    int length = disk.read(ended, 0, ENDED_BYTES).stripTrailing().length();
    return tries.put(ended, length, (length == 0 ? "" : "\n") + String.join("\n", fields) + "\n");
  }

  /**
   * The time goes last, since it tells a reader that the rest is there. An array's usage and
   * results, and each cause, are also in the names of files, so that one listing gives them all.
   *
   * @return whether the end is on record
   */
  boolean end(Effect.End end, @Nullable UsageCounts usage, long now) {
    Ending ending = end.ending();
    List<String> fields = ending.fields();
    if (end.conclusive()) {
      if (!claimConclusion(job.attempt(ending.attempt()))) {
        return false;
      }
      fields.add("final=final");
    }
    if (usage != null) {
      fields.add("usage=" + usage);
      if (job.index() != null) {
        tries.put(tries.folder(records, "usage") + "/" + job.index() + "." + usage, 0, "");
      }
    }
    countCause(ending.attempt(), ending.cause());
    fields.add("time=" + now);
    boolean recorded = note(ending.attempt(), fields);
    if (end.conclusive() && (recorded || ending.cause() != Cause.Succeeded)) {
      publish(ending);
    }
    announce();
    return recorded;
  }

  void publish(Ending ending) {
    new Aftermath(job, disk).publish(ending);
  }

  /** Gives an attempt up for lost. Its tasks, if they still run, kill themselves on this. */
  void supersede(String attempt) {
    note(attempt, List.of("superseded=1"));
    countCause(attempt, Cause.UNRECORDED);
  }

  private void countCause(String attempt, Cause cause) {
    RestartPolicy restart = job.settings().restart();
    if (restart == null ? cause.isCounted() : restart.counts(cause)) {
      tries.put(tries.folder(records, "causes") + "/" + attempt + "." + cause, 0, "");
    }
  }

  void keepTail(int number, @Nullable String taskLog) {
    String log = taskLog == null ? job.stderr() : job.logs(number) + "/" + taskLog;
    if (disk.exists(log)) {
      tries.remove(job.attempt(number) + "/tail");
      tries.put(job.attempt(number) + "/tail", 0, tail(disk.read(log, 0, LogTail.READ_BYTES)));
    }
  }

  /** A log's last lines, with the run's secrets masked. */
  String tail(String log) {
    String masks = disk.read(job.directory().secrets() + "/masks", 0, 16 << 20);
    return LogTail.of(log, List.of(masks.split("\0", -1)));
  }

  void keepBuildFailure(int number, String why) {
    tries.put(
        job.attempt(number) + "/build-failure", 0, "message=" + why.replace('\n', ' ') + "\n");
  }

  void keepChecks(int number, Map<String, Integer> codes) throws IOException {
    StringBuilder lines = new StringBuilder();
    for (Map.Entry<String, Integer> code : codes.entrySet()) {
      lines.append(code.getKey()).append('=').append(code.getValue()).append('\n');
    }
    disk.remove(job.attempt(number) + "/checks");
    disk.write(job.attempt(number) + "/checks", 0, lines.toString());
  }

  void withdraw(int number) {
    tries.remove(job.attempt(number));
    announce();
  }

  /** One rename frees the start claim and says why it is free. */
  void returnClaim(int number, int submission) {
    try {
      if (!disk.exists(job.attempt(number))) {
        disk.rename(records + "/start", records + "/returned." + submission);
      }
    } catch (IOException expected) {
      // The job then keeps the claim, and the run ends as Lost.
    }
    announce();
  }

  /** A message if a new file, larger than a file system keeps in an inode, cannot be written. */
  @Nullable String probeDisk(int number) {
    String probe = job.attempt(number) + "/.probe";
    try {
      disk.write(probe, 0, BLANKS + BLANKS);
      return null;
    } catch (IOException e) {
      return diskFull() + ": " + e.getMessage();
    } finally {
      tries.remove(probe);
    }
  }

  String diskFull() {
    return "the disk of the state directory "
        + job.directory().stateDir()
        + " is full or cannot be written";
  }

  /**
   * An attempt that was given up for lost may come to its end just as a later start concludes it.
   */
  private boolean claimConclusion(String attempt) {
    try {
      disk.link(attempt + "/ended", attempt + "/concluded");
      return true;
    } catch (IOException e) {
      return !disk.exists(attempt + "/concluded");
    }
  }

  private void linkWorkdir() {
    try {
      disk.symlink(
          job.settings().perElement() ? job.directory().path() : job.workdir(),
          records + "/workdir");
    } catch (IOException expected) {
      // An earlier attempt, or another element, has made it.
    }
  }

  private void announce() {
    tries.put(job.directory().spool(), 0, "");
  }
}
