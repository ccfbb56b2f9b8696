package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Restarts in place where a node dies. Slurm takes idle nodes in order, and the first runs the
 * batch script.
 */
@Isolated
class DeadNodesIT {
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

    Sandbox.kill("node2");
    try {
      for (Job job : List.of(spare, none, batch)) {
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
    // It cannot do without the node, and waits for it.
    assertThat(none.succeeds().nodeList()).isEqualTo("node[1-2]");
    assertThat(none.inSlurm()).contains("Restarts=1");
    assertThat(HealingIT.reasons(batch.succeeds())).containsExactly("NodeFailure", "Succeeded");
    assertThat(batch.status().excludedNodes()).isEqualTo("node2");
  }
}
