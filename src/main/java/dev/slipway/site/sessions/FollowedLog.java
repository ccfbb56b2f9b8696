package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Keeps a job's own output apart from what Slurm and the init say, and marks where each piece ends.
 */
final class FollowedLog {
  private static final byte[] INIT = "slipway-init: ".getBytes(US_ASCII);

  private final MergedLines output;
  private final MergedLines messages;
  private final LogResumption follower;

  /** The files in which the workload has written. The init's lines come before that. */
  private final Set<String> begun = new HashSet<>();

  FollowedLog(MergedLines output, LogResumption follower) {
    this.output = output;
    this.messages = new MergedLines(follower.messages());
    this.follower = follower;
    output.resume(follower.openLine());
  }

  /** Writes the first bytes of a piece that lies at an offset in its file. */
  void write(LogFile file, String label, byte[] piece, int length, long offset) throws IOException {
    if (length == 0) {
      return;
    }
    int said =
        file.source() == LogFile.Source.SLURM
            ? length
            : begun.contains(file.path()) ? 0 : initLines(piece, length);
    String shown = follower.oneTask() && file.rank() == 0 ? "" : label;
    messages.write(file.path(), shown, piece, said);
    if (said < length) {
      begun.add(file.path());
      output.write(file.path(), shown, Arrays.copyOfRange(piece, said, length), length - said);
    }
    follower.marker().reached(file.path(), offset + length);
  }

  /** Writes what was picked from a worker's log, up to an offset in that. */
  void write(LogFile file, PackedLog.Picked picked, long end) throws IOException {
    messages.write(file.path(), "", picked.messages(), picked.messages().length);
    output.write(LogReader.ELEMENTS, "", picked.output(), picked.output().length);
    follower.marker().reached(file.path(), end);
  }

  /** How many of the first bytes are the init's. */
  private static int initLines(byte[] piece, int length) {
    int at = 0;
    while (at + INIT.length <= length
        && Arrays.equals(piece, at, at + INIT.length, INIT, 0, INIT.length)) {
      do {
        at++;
      } while (at < length && piece[at - 1] != '\n');
    }
    return at;
  }
}
