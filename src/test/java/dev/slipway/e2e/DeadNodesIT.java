package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Restarts in place where a node dies or is cut off. Slurm takes idle nodes in order, and the first
 * runs the batch script.
 */
@Disruptive
class DeadNodesIT {
  private static final String IN_PLACE = "inPlace: true";

  private static Job start(String stem, int nodes, int spares, String excluded) {
    Job job =
        Job.run(
            stem,
            """
            nodes: %d
            exclude: %s
            restart: {when: [NodeFailure], inPlace: true, spareNodes: %d, excludeSuspectNodes: true}
            command: [sh, -c, 'test $SLIPWAY_ATTEMPT = 0 || exit 0; echo ready; sleep 600']
            """
                .formatted(nodes, excluded, spares));
    job.prints("ready", nodes);
    return job;
  }

  @Test
  void aDeadNodeGivesWayToTheSpareAndWithoutOneOrAsTheBatchNodeItCostsARequeue() {
    Job spare = start("spare", 2, 1, "node4");
    Job none = start("none", 2, 0, "node[3-4]");
    Job batch = start("batch", 1, 1, "node[1,4]");

    Job last =
        Job.run(
            "last",
            """
            nodes: 2
            exclude: node4
            restart: {when: [NodeFailure], inPlace: true, spareNodes: 1, limit: 0}
            command: [sh, -c, 'echo ready; sleep 600']
            """);
    last.prints("ready", 2);
    Sandbox.kill("node2");
    try {
      for (Job job : List.of(spare, none, batch, last)) {
        SlurmJobStatus.Attempt first =
            job.reaches(now -> now.attempts().get(0).reason() != null).attempts().get(0);
        assertThat(first.reason()).as(job.name()).isEqualTo("NodeFailure");
        Job.until(
            "the node is named", () -> job.status().attempts().get(0).node(), "node2"::equals);
      }
      assertThat(spare.succeeds().nodeList() + " " + spare.status().excludedNodes())
          .isEqualTo("node[1,3] node2");
      assertThat(spare.inSlurm()).contains("Restarts=0");
    } finally {
      Sandbox.start("node2");
    }
    last.fails("NodeFailure");
    // It cannot do without the node, and waits for it.
    assertThat(none.succeeds().nodeList()).isEqualTo("node[1-2]");
    assertThat(none.inSlurm()).contains("Restarts=1");
    assertThat(HealingIT.reasons(batch.succeeds())).containsExactly("NodeFailure", "Succeeded");
    assertThat(batch.status().excludedNodes()).isEqualTo("node2");
  }

  /** srun is refused at once, before Slurm has noticed that the node is gone. */
  @Test
  void aNodeThatDiesBeforeItsTasksStartIsNoErrorOfTheWorkloads() {
    Job job =
        Job.run(
            "unlaunched",
            """
            nodes: 2
            exclude: node[3-4]
            restart: {when: [NodeFailure]}
            setup: touch waiting; until test -e go; do sleep 0.1; done
            command: ["true"]
            """);
    String directory = job.reaches(Phase.Running).directory();
    Job.until("setup runs", () -> Job.shell("ls " + directory), files -> files.contains("waiting"));

    Sandbox.kill("node2");
    try {
      Job.shell("touch " + directory + "/go");
      job.reaches(now -> now.attempts().get(0).reason() != null);
    } finally {
      Sandbox.start("node2");
    }

    assertThat(HealingIT.reasons(job.succeeds())).containsExactly("NodeFailure", "Succeeded");
    assertThat(job.events("NodeFailure"))
        .anyMatch(event -> event.contains("could not start the tasks on node2"));
  }

  /** It still has the shared files, so a task that lived on there would write beside its heir. */
  @Test
  void aNodeThatIsCutOffEndsItsTaskBeforeTheNextAttemptStarts() {
    Job spare = startLocking("cut-spare", 2, "inPlace: true, spareNodes: 1", "node4");
    Job batch = startLocking("cut-batch", 2, IN_PLACE, "node1");
    Job alone = startLocking("cut-alone", 1, IN_PLACE, "node1");
    Job requeued = startLocking("cut-requeued", 2, "", "node1");
    Job second = startLocking("cut-second", 2, "", "node4");

    Sandbox.onNode("node2", "root", "ip", "link", "set", "eth0", "down").ok();
    try {
      for (Job job : List.of(spare, batch, alone, requeued, second)) {
        job.prints("alone in attempt 1", job == alone ? 1 : 2);
      }
    } finally {
      Sandbox.onNode("node2", "root", "ip", "link", "set", "eth0", "up").ok();
    }
    // Slurm 24.11 may go on counting a CPU of the job with the spare, and call an empty node mixed.
    Job.until(
        "Slurm has the node back",
        () -> Job.shell("sinfo -hp main -n node2 -o %T"),
        state -> state.matches("idle|mixed"));
    Job.until(
        "none of the jobs is left on it",
        () -> Job.shell("squeue -hw node2 -o %j"),
        names -> !names.contains("cut-"));
    for (Job job : List.of(spare, batch, alone, requeued, second)) {
      assertThat(HealingIT.reasons(job.succeeds())).containsExactly("NodeFailure", "Succeeded");
    }
  }

  @Test
  void aShortOutageBetweenTwoNodesIsNoErrorOfTheWorkloads() {
    Job job = startLocking("outage", 2, IN_PLACE, "node[3-4]");
    Job patient =
        Job.run(
            "patient",
            """
            nodes: 2
            exclude: node[3-4]
            restart: {when: [NodeFailure]}
            command: [sh, -c, 'echo ready; until test -e end; do sleep 0.2; done']
            """);
    patient.prints("ready", 2);
    String route = "ip route %s blackhole $(getent ahostsv4 node1 | awk '{ print $1; exit }')";

    Sandbox.onNode("node2", "root", "sh", "-c", route.formatted("add")).ok();
    try {
      Job.until(
          "a task gives up",
          () -> Job.shell("ls " + job.records() + "/attempts/job.0"),
          records -> records.contains("cut-off"));
    } finally {
      Sandbox.onNode("node2", "root", "sh", "-c", route.formatted("del")).ok();
    }

    assertThat(HealingIT.reasons(job.succeeds())).containsExactly("NodeFailure", "Succeeded");
    assertThat(job.events("NodeFailure")).anyMatch(event -> event.contains("lost contact"));
    Job.shell("touch " + patient.status().directory() + "/end");
    assertThat(HealingIT.reasons(patient.succeeds())).containsExactly("Succeeded");
    assertThat(job.inSlurm()).contains("Restarts=0");
  }

  private static Job startLocking(String stem, int nodes, String restart, String excluded) {
    Job job =
        Job.run(
            stem,
            """
            nodes: %d
            exclude: %s
            restart: {when: [NodeFailure], %s}
            command:
              - sh
              - -c
              - |
                trap '' TERM
                exec 9>lock.$RANK
                flock -n 9 || exit 7
                echo alone in attempt $SLIPWAY_ATTEMPT
                test $SLIPWAY_ATTEMPT != 0 || sleep 600
            """
                .formatted(nodes, excluded, restart));
    job.prints("alone in attempt 0", nodes);
    return job;
  }
}
