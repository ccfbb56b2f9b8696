package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * userhpc has a slow profile with modules, a submit limit of two jobs, and a home in which each
 * host caches attributes and missing names. The tests share that limit, and so exercise it.
 */
class RealisticAccountIT {
  private static Account account;
  private static Cluster cluster;

  @BeforeAll
  static void makeSite() {
    account = Account.of("userhpc");
    cluster = account.cluster("");
  }

  @AfterAll
  static void removeSite() {
    cluster.close();
  }

  @Test
  void aMissingNameIsRememberedAndTheLimitIsEnforced() {
    String name = Job.unique("late");
    String script =
        "test ! -e %s && runuser -u userhpc -- touch /run/site/export/userhpc/%1$s && test ! -e %1$s && ls"
            .formatted(name);
    assertThat(Account.asRoot("cd /home/userhpc && " + script)).contains(name);
    assertThat(
            Sandbox.loginAs("userhpc", "sbatch", "--test-only", "--array=0-2", "--wrap=true")
                .stderr())
        .contains("AssocMaxSubmitJobLimit");
  }

  @Test
  void twoNodesMeetInAContainerAndTheirLogsComeBack() {
    Job job =
        cluster.run(
            "main",
            """
            image: %s
            nodes: 2
            tasksPerNode: 2
            command: [sh, -c, 'echo "at $MASTER_ADDR:$MASTER_PORT with $TOOLCHAIN$PYTHONPATH"']
            """
                .formatted(Sandbox.image()));

    String coordinator = job.succeeds().coordinator();

    assertThat(Plugin.slurm("logs", "-n", cluster.name(), job.name()).ok().lines())
        .filteredOn(line -> line.endsWith("at " + coordinator + " with 2024"))
        .hasSize(4);
  }

  @Test
  void aJobThatFailsAtOnceGivesItsTrueCause() {
    Job job =
        cluster.run(
            "quick", "nodes: 2\ncommand: [sh, -c, 'test $RANK = 0 || { echo no data; exit 3; }']");

    SlurmJobStatus failed = job.fails("Error");

    assertThat(failed.message()).contains("Rank 1", "exited with code 3");
    assertThat(failed.failure().logTail()).contains("no data");
  }

  @Test
  void aFailedAttemptIsFollowedByAnother() {
    Job job =
        cluster.run(
            "again",
            "restart: {when: [Error], limit: 1}\ncommand: [sh, -c, 'test ${SLURM_RESTART_COUNT:-0} = 1']");

    assertThat(job.succeeds().restarts()).isOne();
  }
}
