package dev.slipway.init.task;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.input.SmallFile;
import dev.slipway.init.launcher.Launcher;
import dev.slipway.init.processes.CheckpointSignal;
import dev.slipway.init.processes.Examination;
import dev.slipway.init.processes.HandlerCheck;
import dev.slipway.init.processes.Recipients;
import dev.slipway.launch.ProgressPattern;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a supervisor, which has no JVM of its own, asks of a new init. */
public final class Questions {
  private static final int MOST_PID = 999_999_999;
  private static final int MOST_SIGNAL = 64;

  /** So much of a line is read where it began before the part of the log that is searched. */
  private static final int LINE_BYTES = 1 << 16;

  private Questions() {}

  /** The answer, or null if the words are no such question. */
  public static @Nullable String answer(Launcher launcher, List<String> words) {
    return switch (words.isEmpty() ? "" : words.get(0)) {
      case "recipients" -> Recipients.print(process(words, "PID SIGNAL"), signal(words));
      case "checkpoint" ->
          CheckpointSignal.print(
              process(words, "PID SIGNAL OR_ELSE"), signal(words), orElse(words));
      case "handlers" ->
          handlers(process(words, "PID SIGNAL OR_ELSE early|last RANK RECORD NOTIFY"), words);
      case "processes" -> processes(launcher, Examination.of(process(words, "PID")));
      case "progress" -> progress(process(words, "PID PATTERN FROM TO"), words);
      default -> null;
    };
  }

  private static int process(List<String> words, String form) {
    if (words.size() != 1 + form.split(" ", -1).length) {
      throw new InitFailure(words.get(0) + " takes " + form);
    }
    return Numbers.between("PID", words.get(1), 1, MOST_PID);
  }

  private static int signal(List<String> words) {
    return Numbers.between("SIGNAL", words.get(2), 1, MOST_SIGNAL);
  }

  private static int orElse(List<String> words) {
    return Numbers.between("OR_ELSE", words.get(3), 0, MOST_SIGNAL);
  }

  /** Nothing while the question is open. */
  private static String handlers(int process, List<String> words) {
    HandlerCheck.Finding finding =
        HandlerCheck.of(process, signal(words), orElse(words), words.get(4).equals("last"));
    if (finding instanceof HandlerCheck.Finding.Unhandled unhandled) {
      SmallFile.publish(
          new File(words.get(6)),
          Reports.line("rank", words.get(5))
              + Reports.line("handled", String.join(",", unhandled.handled())));
      Reports.notify(new File(words.get(7)));
    }
    return finding instanceof HandlerCheck.Finding.TooEarly ? "" : "settled\n";
  }

  /** A line for the rank's record, and then the programs. The table goes to the task's log. */
  private static String processes(Launcher launcher, Examination found) {
    launcher.say("the job has hung. This task's processes:\n" + found.table().stripTrailing());
    StringBuilder answer = new StringBuilder(found.stopped() ? "state=stopped\n" : "state=hung\n");
    for (int program : found.programs()) {
      answer.append(program).append('\n');
    }
    return answer.toString();
  }

  /** Where the last line of progress ends in that part of a process's output, or 0. */
  private static String progress(int process, List<String> words) {
    ProgressPattern pattern =
        new ProgressPattern(new String(words.get(2).getBytes(ISO_8859_1), UTF_8));
    try (RandomAccessFile log = new RandomAccessFile("/proc/" + process + "/fd/1", "r")) {
      long from = Numbers.orNone(words.get(3));
      long to = Numbers.orNone(words.get(4));
      long start = Math.max(0, Math.max(from - LINE_BYTES, to - pattern.reach()));
      byte[] output = new byte[(int) Math.max(0, to - start)];
      log.seek(start);
      log.readFully(output);
      int end = pattern.endOfLastMatch(output, (int) Math.max(0, from - start));
      return (end == 0 ? 0 : start + end) + "\n";
    } catch (IOException e) {
      throw new InitFailure("the watchdog cannot search this task's output", e);
    }
  }
}
