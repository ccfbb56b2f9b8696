package dev.slipway.slurm;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that squeue and sacct are asked for, and how to read them. Their JSON changes shape
 * between releases and these do not. Times must be printed with SLURM_TIME_FORMAT=%s.
 */
public final class QueueFormat {
  /** Control characters, because reasons and paths can hold any printable separator. */
  public static final String FIELD_END = "\u001f";

  private static final String ROW_END = "\u001e";

  public static final String SQUEUE =
      Stream.of(
                  "ArrayJobID",
                  "HetJobID",
                  "ArrayTaskID",
                  "State",
                  "Reason",
                  "exit_code",
                  "RestartCnt",
                  "StartTime",
                  "EndTime",
                  "NodeList",
                  "Partition",
                  "TimeLimit")
              .map(column -> column + ":" + FIELD_END + ",")
              .collect(joining())
          + "Command:"
          + ROW_END;

  public static final String SACCT = "JobID,State,Reason,ExitCode,Start,End,NodeList,SubmitLine";

  private static final Pattern SACCT_ID = Pattern.compile("([0-9]+)(?:_(.+)|\\+[0-9]+)?");

  private QueueFormat() {}

  /**
   * Reads squeue's output. What cannot be read is an error, since a lost row reads as a lost job.
   */
  public static List<QueueEntry> squeue(String output) {
    List<QueueEntry> entries = new ArrayList<>();
    for (String row : output.split(ROW_END + "(\n|$)", -1)) {
      String[] field = row.split(FIELD_END, 13);
      if (field.length == 13 && isNumber(field[0])) {
        boolean heterogeneous = isNumber(field[1]) && !field[1].equals("0");
        entries.add(
            new QueueEntry(
                heterogeneous ? field[1] : field[0],
                field[2].equals("N/A") ? null : field[2],
                field[3],
                field[4],
                exitCode(field[5]),
                isNumber(field[6]) ? Integer.parseInt(field[6]) : 0,
                time(field[7]),
                time(field[8]),
                field[9],
                field[10],
                field[11],
                field[12]));
      } else if (!row.isBlank()) {
        throw new IllegalArgumentException(
            "squeue printed a row that cannot be read: " + row.strip());
      }
    }
    return entries;
  }

  /** Reads sacct's output, where a command line that holds newlines spills over several lines. */
  public static List<QueueEntry> sacct(String output) {
    List<QueueEntry> entries = new ArrayList<>();
    for (String row : output.split("\n(?=[^\n]*" + FIELD_END + ")", -1)) {
      String[] field = row.split(FIELD_END, 8);
      Matcher id = SACCT_ID.matcher(field[0]);
      if (field.length == 8 && id.matches()) {
        // "CANCELLED by 1001"
        String state = field[1].split(" ", -1)[0];
        String nodes = field[6].equals("None assigned") ? "" : field[6];
        entries.add(
            new QueueEntry(
                id.group(1),
                id.group(2),
                state,
                field[2],
                exitCode(field[3]),
                0,
                time(field[4]),
                time(field[5]),
                nodes,
                "",
                "",
                field[7]));
      }
    }
    return entries;
  }

  /** Either "code:signal", or the raw wait status that older releases of squeue print. */
  private static int exitCode(String text) {
    String[] part = text.split(":", -1);
    if (!Arrays.stream(part).allMatch(QueueFormat::isNumber)) {
      return 0;
    }
    long first = Long.parseLong(part[0]);
    long signal = part.length > 1 ? Long.parseLong(part[1]) : first & 0x7f;
    return (int) (signal != 0 ? 128 + signal : part.length > 1 ? first : (first >> 8) & 0xff);
  }

  private static @Nullable Instant time(String text) {
    return isNumber(text) ? Instant.ofEpochSecond(Long.parseLong(text)) : null;
  }

  private static boolean isNumber(String text) {
    return !text.isEmpty()
        && text.length() <= 11
        && text.chars().allMatch(c -> c >= '0' && c <= '9');
  }
}
