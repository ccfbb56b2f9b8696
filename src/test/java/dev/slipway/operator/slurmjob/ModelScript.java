package dev.slipway.operator.slurmjob;

import dev.slipway.attempt.AttemptEvent;
import dev.slipway.attempt.AttemptHistory;
import dev.slipway.attempt.AttemptPolicy;
import dev.slipway.attempt.Blame;
import dev.slipway.attempt.Cause;
import dev.slipway.attempt.Hang;
import dev.slipway.attempt.Instruction;
import dev.slipway.attempt.JobLog;
import dev.slipway.attempt.NodeReports;
import dev.slipway.attempt.RestartPolicy;
import dev.slipway.attempt.TaskReports;
import dev.slipway.run.JobRecord;
import dev.slipway.site.FakeRun;
import dev.slipway.slurm.HostList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Puts a made-up failure of a job with two nodes and a spare to the real attempt policy. */
final class ModelScript {
  private static final RestartPolicy RESTART =
      new RestartPolicy(
          Set.of(Cause.Error, Cause.Hung, Cause.NodeFailure), 4, Set.of(), true, 1, true);
  private static final List<String> NODES = List.of("n1", "n2", "n3");

  private ModelScript() {}

  static boolean mayStart(List<JobRecord.Attempt> attempts) {
    AttemptHistory history = new AttemptHistory("job.99", false, false, 1, entries(attempts), null);
    AttemptEvent start =
        new AttemptEvent.TasksStart(0, new NodeReports(NODES, NODES, Map.of(), null, 0, false));
    return AttemptPolicy.decide(RESTART, history, start).stream()
        .noneMatch(instruction -> instruction.verb() == Instruction.Verb.EXIT);
  }

  /** A crash or a hang, after which a node may be dead or keep a process. */
  static List<Instruction> afterAFailure(
      FakeRun run, List<JobRecord.Attempt> attempts, Random random) {
    List<AttemptHistory.Entry> all = entries(attempts);
    AttemptHistory.Entry current = all.get(all.size() - 1);
    AttemptHistory history =
        new AttemptHistory(
            current.name(),
            run.cancelled,
            run.suspended,
            1,
            all.subList(0, all.size() - 1),
            current);
    TaskReports.Failure failure =
        new TaskReports.Failure(3, "0", NODES.get(random.nextInt(2)), null, null);
    Hang hang = random.nextBoolean() ? new Hang(9, true, List.of()) : null;
    Map<String, Integer> survey = new HashMap<>(Map.of("n1", 0, "n3", 0));
    if (random.nextInt(4) > 0) {
      survey.put("n2", random.nextInt(8) / 7);
    }
    NodeReports nodes =
        new NodeReports(NODES, NODES.subList(0, 2), Map.of(), survey, 0, random.nextInt(4) == 0);
    return AttemptPolicy.decide(
        RESTART,
        history,
        new AttemptEvent.TasksEnd(
            3,
            false,
            false,
            true,
            false,
            new TaskReports(true, false, false, failure, hang),
            nodes,
            new JobLog(""),
            null));
  }

  private static List<AttemptHistory.Entry> entries(List<JobRecord.Attempt> attempts) {
    return attempts.stream()
        .map(
            one ->
                new AttemptHistory.Entry(
                    "job." + one.number(),
                    one.cause(),
                    one.ended().number("exitCode"),
                    one.conclusive(),
                    false,
                    1,
                    new Blame(
                        one.ended().text("node"),
                        HostList.orNone(one.ended().text("dead")),
                        List.of())))
        .toList();
  }
}
