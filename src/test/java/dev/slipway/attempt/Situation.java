package dev.slipway.attempt;

import static java.util.Map.entry;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.slipway.attempt.AttemptHistory.Entry;
import dev.slipway.slurm.HostList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The policy's inputs, from words such as {@code suspend code=7 earlier=Requeued,Error:7}. An
 * attempt's record is written CAUSE[:EXIT_CODE[:final]][@NODE], and a node's answer NODE[:CODE].
 */
final class Situation {
  private static final String JOB =
      "slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2024-01-01T00:00:00";
  private static final String CONFIRM = "srun: error: Unable to confirm allocation for job 7: ";
  private static final String LAUNCH =
      "srun: error: Task launch for StepId=7.0 failed on node n2: ";
  private static final String ADVICE =
      "\nsrun: Check SLURM_JOB_ID environment variable. Expired or invalid job 7\n";
  private static final String AWAY =
      CONFIRM + "Unable to contact slurm controller (connect failure)" + ADVICE;
  private static final Map<String, String> LOGS =
      Map.ofEntries(
          entry("", ""),
          entry("scancel", JOB + " ***\n"),
          entry("limit", JOB + " DUE TO TIME LIMIT ***\n"),
          entry("preemption", JOB + " DUE TO PREEMPTION ***\n"),
          entry("requeue", JOB + " DUE TO JOB REQUEUE ***\n"),
          entry("node", "srun: error: Node failure on n2\n"),
          entry("step", "srun: error: Timed out waiting for job step to complete\n"),
          entry(
              "oom",
              "slurmstepd: error: Detected 1 oom_kill event in StepId=7.0. Some of the step tasks have been OOM Killed.\n"),
          entry("oldOom", "slurmstepd: error: Detected 2 oom-kill event(s) in StepId=7.0.\n"),
          entry("away", AWAY),
          entry("retried", AWAY + "slipway: trying again\nsrun: error: n1: task 0: Exited\n"),
          entry("pending", CONFIRM + "Job is pending execution" + ADVICE),
          entry("forgotten", CONFIRM + "Invalid job id specified" + ADVICE),
          entry("strangers", CONFIRM + "Access/permission denied" + ADVICE),
          entry("expired", "srun: error: Slurm job 7 has expired" + ADVICE),
          entry("unreached", LAUNCH + "Communication connection failure\n"),
          entry("revoked", LAUNCH + "Job credential revoked\n"),
          entry("fabric", "srun: error: task 3 launch failed: Error configuring interconnect\n"),
          entry("execve", "srun: error: task 3 launch failed: Slurmd could not execve job\n"),
          entry("binding", LAUNCH + "Unable to satisfy cpu bind request\n"),
          entry("setup", "curl: (7) Connection refused\n"));

  private final Map<String, String> facts = new HashMap<>();

  Situation(String words) {
    for (String word : words.split(" +", -1)) {
      String[] parts = word.split("=", 2);
      facts.put(parts[0], parts[parts.length - 1]);
    }
  }

  boolean has(String name) {
    return facts.containsKey(name);
  }

  RestartPolicy restart() {
    return has("when")
        ? new RestartPolicy(
            list("when").stream().map(Cause::valueOf).collect(toSet()),
            number("limit", 6),
            Set.of(number("never", -1)),
            has("inPlace"),
            number("spares", 0),
            has("exclude"),
            has("uncounted")
                ? list("uncounted").stream().map(Cause::valueOf).collect(toSet())
                : Set.of())
        : has("script") ? null : RestartPolicy.NEVER;
  }

  AttemptHistory history() {
    String element = has("array") ? "4." : "job.";
    List<Entry> earlier = new ArrayList<>();
    if (has("earlier")) {
      for (String text : facts.get("earlier").split(",", -1)) {
        earlier.add(attempt(element + earlier.size(), text));
      }
    }
    String name = element + earlier.size();
    return new AttemptHistory(
        name,
        has("cancel"),
        has("suspend"),
        number("submission", 1),
        earlier,
        has("current") ? attempt(name, facts.get("current")) : null);
  }

  JobLog log() {
    return new JobLog(LOGS.get(facts.getOrDefault("log", "")));
  }

  AttemptEvent.TasksEnd tasksEnd() {
    TaskReports.Failure failure =
        has("failure")
            ? new TaskReports.Failure(number("failure", 0), "2", facts.get("on"), "r.log", null)
            : null;
    return new AttemptEvent.TasksEnd(
        number("code", 0),
        has("terminated"),
        has("warned"),
        has("awaited"),
        has("slurm") ? Standing.valueOf(facts.get("slurm")) : null,
        new TaskReports(
            has("began"),
            !has("unstarted"),
            has("finished"),
            has("stopped"),
            has("cutOff"),
            failure,
            has("hung") ? hang() : null),
        nodes(),
        log(),
        facts.get("full"));
  }

  AttemptEvent tasksStart() {
    return new AttemptEvent.TasksStart(nodes());
  }

  private NodeReports nodes() {
    List<String> allocation = HostList.parse(facts.getOrDefault("nodes", "n[1-2]"));
    return new NodeReports(
        allocation,
        allocation.subList(0, allocation.size() - number("spares", 0)),
        has("cyclic") ? List.of() : List.of(2, 2),
        answers("checks"),
        has("survey") ? answers("survey") : null,
        number("surveyed", 0),
        has("excludable") ? Boolean.valueOf(facts.get("excludable")) : null);
  }

  private Map<String, Integer> answers(String name) {
    return list(name).stream()
        .map(answer -> (answer + ":0").split(":", -1))
        .collect(toMap(parts -> parts[0], parts -> Integer.valueOf(parts[1])));
  }

  private Hang hang() {
    List<Hang.Rank> ranks = new ArrayList<>();
    for (String state : list("hung")) {
      int rank = ranks.size();
      ranks.add(new Hang.Rank(rank, "n" + (rank + 1), "r" + rank, Hang.State.valueOf(state)));
    }
    return new Hang(9, true, ranks);
  }

  private List<String> list(String name) {
    return facts.getOrDefault(name, "").isEmpty()
        ? List.of()
        : List.of(facts.get(name).split(",", -1));
  }

  AttemptEvent scriptEnd() {
    return new AttemptEvent.ScriptEnd(tasksEnd(), "n1");
  }

  private Entry attempt(String name, String text) {
    String[] parts = text.replaceFirst("@.*", "").split(":", -1);
    String node = text.contains("@") ? text.substring(text.indexOf('@') + 1) : null;
    List<String> blamed = node == null ? List.of() : List.of(node);
    Blame blame =
        switch (parts[0]) {
          case "Error", "Hung" -> new Blame(node, List.of(), List.of());
          case "unfit" -> new Blame(null, List.of(), blamed);
          default -> new Blame(null, blamed, List.of());
        };
    return new Entry(
        name,
        parts[0].equals("unfit") ? Cause.NodeFailure : Cause.named(parts[0]),
        parts.length > 1 ? Integer.valueOf(parts[1]) : null,
        parts.length > 2,
        has("superseded"),
        number("lasted", 0),
        parts[0].equals("unrecorded") || has("killed") ? null : (Long) (long) number("ago", 60),
        blame);
  }

  private int number(String name, int otherwise) {
    return has(name) ? Integer.parseInt(facts.get(name)) : otherwise;
  }
}
