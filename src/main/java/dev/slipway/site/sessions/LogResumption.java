package dev.slipway.site.sessions;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a log is sent to a follower that keeps its own place, as {@code kubectl slurm run} does.
 *
 * @param offsets how much of each file it has
 * @param openLine the file whose line it has not seen the end of, if any
 * @param oneTask whether the first task's output goes without labels
 * @param messages takes what Slurm and the init say, which are no part of the job's output
 */
public record LogResumption(
    Map<String, Long> offsets,
    @Nullable String openLine,
    boolean oneTask,
    OutputStream messages,
    Marker marker) {

  /** Is told, after each piece, where in its file that ended. */
  public interface Marker {
    void reached(String file, long offset) throws IOException;
  }

  /** Reads words of the form "OFFSET FILE". */
  public static Map<String, Long> offsets(List<String> words) {
    Map<String, Long> offsets = new HashMap<>();
    for (String word : words) {
      if (!word.matches("(?s)\\d{1,18} .+")) {
        throw new IllegalArgumentException("from is not a position in a log");
      }
      String[] offsetAndFile = word.split(" ", 2);
      offsets.put(offsetAndFile[1], Long.valueOf(offsetAndFile[0]));
    }
    return offsets;
  }
}
