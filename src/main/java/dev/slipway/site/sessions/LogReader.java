package dev.slipway.site.sessions;

import dev.slipway.run.JobDirectory;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a job's output in passes. It keeps only a position in each file, whatever their size. */
public final class LogReader {
  /** Stands for a file's name, where packed elements' lines have been merged already. */
  static final String ELEMENTS = "elements";

  private static final int TAIL_STEP = 1 << 16;
  private static final long TURN_BYTES = 16L << 20;

  private final JobDirectory job;
  private final boolean script;
  private final LogChoice choice;
  private final MergedLines lines;
  private final RemoteFiles.Fence fence;
  private final Map<String, Long> positions = new HashMap<>();
  private final Map<String, Long> lastSizes = new HashMap<>();
  private @Nullable FollowedLog follower;
  private @Nullable PackedLog packed;
  private boolean begun;

  public LogReader(JobDirectory job, boolean script, LogChoice choice, OutputStream out) {
    this.job = job;
    this.script = script;
    this.choice = choice;
    this.lines = new MergedLines(out);
    this.fence =
        new RemoteFiles.Fence(
            job, script ? RemoteFiles.Fence.Area.OUTPUT : RemoteFiles.Fence.Area.LOGS);
  }

  /** Takes the job for a packed array. */
  public LogReader packed() {
    packed = new PackedLog(job, choice);
    return this;
  }

  /** Goes on from where a follower has got to. */
  public void resume(LogResumption from) {
    follower = new FollowedLog(lines, from);
    positions.putAll(from.offsets());
  }

  /** Whether a task or script has a chosen file yet. Slurm opens its own before they start. */
  public boolean hasStarted(RemoteFiles files) throws IOException {
    return list(files).stream().anyMatch(file -> file.source() != LogFile.Source.SLURM);
  }

  /** Whether any pass has found a chosen file. */
  public boolean foundAny() {
    return !positions.isEmpty();
  }

  /**
   * Writes what is new, and tells whether there was any.
   *
   * @param last whether no pass follows, so that an unfinished line is not held back
   */
  public boolean pass(RemoteFiles files, boolean last) throws IOException {
    List<LogFile> found = list(files);
    if (!begun && choice.tail() != null) {
      skipToTails(files, found, choice.tail());
    }
    boolean moved = false;
    for (LogFile file : found) {
      if (packed != null && file.source() == LogFile.Source.WORKER) {
        moved |= pick(files, file, packed, last);
        continue;
      }
      long from = positions.getOrDefault(file.path(), 0L);
      // Slurm empties a script's output when it requeues the job.
      from = file.size() < from ? 0 : from;
      boolean quiet = Objects.equals(lastSizes.put(file.path(), file.size()), file.size());
      // One busy task must not keep the others from a follower.
      long end = last || !begun ? file.size() : Math.min(file.size(), from + TURN_BYTES);
      long reached = copy(files, file, from, end, last || (quiet && end == file.size()));
      positions.put(file.path(), reached);
      moved |= reached > from;
    }
    if (packed != null) {
      byte[] tails = packed.tails();
      lines.write(ELEMENTS, "", tails, tails.length);
    }
    begun = true;
    return moved;
  }

  /** A worker writes only whole lines, so what follows the last is on its way. */
  private boolean pick(RemoteFiles files, LogFile file, PackedLog packed, boolean last)
      throws IOException {
    long from = positions.computeIfAbsent(file.path(), any -> packed.start(file));
    long end = last || !begun ? packed.end(file) : Math.min(packed.end(file), from + TURN_BYTES);
    long at = from;
    for (int length = 1; at < end && length > 0; positions.put(file.path(), at)) {
      byte[] piece = files.read(fence, file.path(), at, end - at);
      length = wholeLines(piece);
      // A piece with no line end in it is not a worker's work, and is passed over.
      at += length == 0 && piece.length == RemoteFiles.CHUNK_BYTES ? piece.length : length;
      if (length > 0) {
        write(file, packed.pick(file, piece, length, begun ? null : choice.tail()), at);
      }
    }
    return at > from;
  }

  private static int wholeLines(byte[] piece) {
    int length = piece.length;
    while (length > 0 && piece[length - 1] != '\n') {
      length--;
    }
    return length;
  }

  private void write(LogFile file, PackedLog.Picked picked, long end) throws IOException {
    if (follower == null) {
      lines.write(file.path(), "", picked.messages(), picked.messages().length);
      lines.write(ELEMENTS, "", picked.output(), picked.output().length);
    } else {
      follower.write(file, picked, end);
    }
  }

  private List<LogFile> list(RemoteFiles files) throws IOException {
    if (packed != null) {
      packed.update(files);
      return files.logs(job, List.of()).stream()
          .flatMap(record -> LogFile.inLogs(record).stream())
          .filter(packed::includes)
          .map(LogFile::ofAllocation)
          .sorted(LogFile.ORDER)
          .toList();
    }
    Stream<LogFile> all =
        script
            ? files.outputs(job, choice.fewElements()).stream()
                .flatMap(record -> LogFile.ofScript(record).stream())
            : files.logs(job, choice.fewElements()).stream()
                .flatMap(record -> LogFile.inLogs(record).stream());
    // A script's attempts, and its two streams, may share a file.
    Map<String, LogFile> byPath = new LinkedHashMap<>();
    all.filter(choice::includes)
        .sorted(LogFile.ORDER)
        .forEach(file -> byPath.put(file.path(), file));
    return List.copyOf(byPath.values());
  }

  private long copy(
      RemoteFiles files, LogFile file, long from, long end, boolean withUnfinishedLine)
      throws IOException {
    long at = from;
    while (at < end) {
      byte[] piece = files.read(fence, file.path(), at, end - at);
      int length = piece.length;
      if (at + length == end && !withUnfinishedLine) {
        length = wholeLines(piece);
        // A progress bar never ends its line, and must not be held back for that.
        length = length == 0 && begun ? piece.length : length;
      }
      write(file, piece, length, at);
      at += length;
      positions.put(file.path(), at);
      if (length < piece.length || length == 0) {
        break;
      }
    }
    return at;
  }

  private void write(LogFile file, byte[] piece, int length, long offset) throws IOException {
    String label = choice.labels(file) ? file.label() : "";
    if (follower == null) {
      lines.write(file.path(), label, piece, length);
    } else {
      follower.write(file, label, piece, length, offset);
    }
  }

  private void skipToTails(RemoteFiles files, List<LogFile> found, int count) throws IOException {
    Map<Integer, Integer> latest = new HashMap<>();
    found.forEach(file -> latest.merge(file.index(), file.attempt(), Math::max));
    for (LogFile file : found) {
      if (file.source() == LogFile.Source.WORKER && count > 0) {
        continue;
      }
      boolean current =
          file.attempt() < 0 || file.attempt() == latest.getOrDefault(file.index(), 0);
      positions.put(
          file.path(), current && count > 0 ? startOfTail(files, file, count) : file.size());
    }
  }

  private long startOfTail(RemoteFiles files, LogFile file, int count) throws IOException {
    int remaining = count;
    long step = TAIL_STEP;
    long end = file.size() - 1; // The last byte ends a line; it starts none.
    while (end > 0) {
      long start = Math.max(0, end - step);
      byte[] piece = files.read(fence, file.path(), start, end - start);
      for (int i = piece.length - 1; i >= 0; i--) {
        if (piece[i] == '\n' && --remaining == 0) {
          return start + i + 1;
        }
      }
      end = start;
      step = Math.min(step * 4, RemoteFiles.CHUNK_BYTES);
    }
    return 0;
  }
}
