package dev.slipway.init.pack;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.init.job.Disk;
import dev.slipway.run.Fields;
import dev.slipway.run.pack.WorkerName;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/**
 * What a worker is told through the run's records.
 *
 * @param stop whether the job is being cancelled or suspended
 * @param deadline when the allocation ends, in milliseconds since 1970
 */
record Orders(boolean stop, long deadline) {
  /** The field of an attempt's record {@code ended}, in seconds. */
  static final String DEADLINE = "deadline";

  /** Throws if the attempt is over, so that another may have the worker's elements. */
  static Orders read(Disk disk, String records, WorkerName worker) throws IOException {
    String path = records + "/attempts/" + worker.allocation() + "." + worker.attempt() + "/ended";
    Fields ended = Fields.parse(disk.readPart(path, 0, 1 << 16));
    if (ended.text(DEADLINE) == null
        || ended.text("time") != null
        || ended.text("superseded") != null
        || ended.text("surveying") != null) {
      throw new IOException("this worker's attempt is over");
    }
    List<String> names = disk.refresh(records, "");
    return new Orders(
        names.contains("cancel") || names.contains("suspend"),
        requireNonNullElse(ended.time(DEADLINE), Instant.ofEpochMilli(Long.MAX_VALUE / 2))
            .toEpochMilli());
  }
}
