package dev.slipway.init.job;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.attempt.AttemptEvent;
import dev.slipway.attempt.AttemptPolicy;
import dev.slipway.attempt.Cause;
import dev.slipway.attempt.Instruction;
import dev.slipway.attempt.JobLog;
import dev.slipway.attempt.NodeReports;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.run.Fields;
import dev.slipway.run.UsageCounts;
import dev.slipway.shell.Shell;
import dev.slipway.slurm.HostList;
import java.io.File;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code slipway-init attempt EVENT NAME=VALUE...}, by which the batch script asks {@link
 * AttemptPolicy}. It changes no record, so it can be killed and run again.
 */
public final class AttemptCommand {
  private final Fields given;
  private final AttemptFiles files;

  private AttemptCommand(String event, Fields given) {
    this.given = given;
    String attempt = text("attempt");
    if (!attempt.matches("(?s)/.+/attempts/[^/]+\\.[0-9]+")) {
      throw InitFailure.of("attempt", attempt, "give the path of an attempt's directory");
    }
    files =
        event.equals("tasks-start")
            ? AttemptFiles.ofStart(new File(attempt), number("number"))
            : new AttemptFiles(new File(attempt), number("number"));
  }

  /** The instructions, as shell commands. */
  public static String run(List<String> words) {
    if (words.isEmpty()) {
      throw new InitFailure("attempt takes an event; see --help");
    }
    Map<String, String> values = new HashMap<>();
    for (String word : words.subList(1, words.size())) {
      int equals = word.indexOf('=');
      if (equals < 1) {
        throw InitFailure.of("argument", word, "write NAME=VALUE");
      }
      values.put(word.substring(0, equals), word.substring(equals + 1));
    }
    return new AttemptCommand(words.get(0), new Fields(values)).decide(words.get(0));
  }

  private String decide(String name) {
    AttemptEvent event = event(name);
    if (event instanceof AttemptEvent.TasksStart || event instanceof AttemptEvent.ScriptStart) {
      files.awaitEarlierStart();
    }
    StringBuilder commands = new StringBuilder();
    List<Instruction> instructions = new ArrayList<>();
    if (event instanceof AttemptEvent.TasksEnd || event instanceof AttemptEvent.ScriptEnd) {
      UsageCounts used =
          AttemptUsage.total(new File(text("attempt")), number("number"), given, Instant.now());
      instructions.add(new Instruction(Instruction.Verb.KEEP_USAGE, List.of(used.toString())));
    }
    instructions.addAll(AttemptPolicy.decide(restart(), files.history(), event));
    for (Instruction instruction : instructions) {
      for (String word : instruction.words()) {
        commands.append(Shell.quote(word)).append(' ');
      }
      commands.setCharAt(commands.length() - 1, '\n');
    }
    return commands.toString();
  }

  private AttemptEvent event(String name) {
    return switch (name) {
      case "tasks-start" -> new AttemptEvent.TasksStart(number("number"), nodes());
      case "script-start" -> new AttemptEvent.ScriptStart(isSet("holdRefused"));
      case "no-space" -> new AttemptEvent.NoSpace(files.diskFull());
      case "term" -> new AttemptEvent.Terminating(isSet("warned"), log());
      case "tasks-end" ->
          new AttemptEvent.TasksEnd(
              number("code"),
              isSet("terminated"),
              isSet("warned"),
              isSet("awaited"),
              preempting(),
              files.reports(new File(text("logs"))),
              nodes(),
              log(),
              files.probeDisk());
      case "script-end" ->
          new AttemptEvent.ScriptEnd(
              number("code"),
              isSet("terminated"),
              text("slurmState"),
              text("node"),
              files.probeDisk());
      default -> throw InitFailure.of("event", name, "there is none of that name");
    };
  }

  private RestartPolicy restart() {
    Set<Cause> when = new HashSet<>();
    for (String name : text("restartWhen").split(",", -1)) {
      Cause cause = Cause.named(name);
      if (cause != null) {
        when.add(cause);
      }
    }
    Set<Integer> never = new HashSet<>();
    for (String code : text("neverOnExitCodes").split(",", -1)) {
      never.add((int) Numbers.orNone(code));
    }
    return new RestartPolicy(
        when,
        number("restartLimit"),
        never,
        isSet("inPlace"),
        number("spareNodes"),
        isSet("excludeSuspects"));
  }

  private NodeReports nodes() {
    List<String> allocation = HostList.orNone(given.text("allocation"));
    return new NodeReports(
        allocation,
        isSet("used") ? HostList.orNone(text("used")) : allocation,
        files.answers("checks"),
        isSet("surveyed") ? files.answers("survey") : null,
        number("surveyed"),
        isSet("excludable") ? Boolean.valueOf(text("excludable")) : null);
  }

  /** squeue prints a word, such as N/A, for a time that is not set. */
  private @Nullable Boolean preempting() {
    String time = given.values().get("preemptTime");
    return time == null ? null : time.matches("(?s).*[0-9].*");
  }

  private JobLog log() {
    String start = text("logStart");
    return AttemptFiles.log(new File(text("log")), start.isEmpty() ? 0 : Long.parseLong(start));
  }

  private boolean isSet(String name) {
    return given.text(name) != null;
  }

  private String text(String name) {
    return requireNonNullElse(given.text(name), "");
  }

  private int number(String name) {
    return requireNonNullElse(given.number(name), 0);
  }
}
