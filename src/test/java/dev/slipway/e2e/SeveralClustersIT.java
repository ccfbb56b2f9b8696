package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A login node whose Slurm commands reach the sandbox's cluster only with -M. */
@SlurmSensitive
class SeveralClustersIT {
  private static Account account;

  @BeforeAll
  static void makeAccount() {
    account = Account.with("several", "export SLURM_CONF=~/lobby.conf");
    account.shell(
        "sed 's/^ClusterName=.*/ClusterName=lobby\\nSlurmctldPort=6999\\nMessageTimeout=5/; /plugstack/d' /etc/slurm/slurm.conf >lobby.conf");
  }

  @Test
  void everyCommandGoesToTheNamedCluster() {
    try (Cluster cluster = account.cluster("slurmCluster: sandbox")) {
      String in = "--namespace=" + cluster.name();
      Job script =
          cluster.run(
              "header",
              "script: {inline: \"#!/bin/sh\\n#SBATCH -M sandbox\\nsqueue -h -j $SLURM_JOB_ID\"}");
      Job job =
          cluster.run(
              "tasks",
              "command: [sh, -c, 'trap \"exit 9\" USR1; echo up; while :; do sleep 0.2; done']");
      account.sees(job, "up");

      assertThat(slurm("exec", in, job.name(), "--", "echo", "in").ok()).isEqualTo("in");
      assertThat(slurm("info", in).ok()).contains("urgent");
      assertThat(slurm("doctor", in).ok()).contains("sbatch would take");
      slurm("signal", in, job.name(), "USR1").ok();

      assertThat(job.fails("Error").exitCode()).isEqualTo(9);
      script.succeeds();
    }
  }

  @Test
  void doctorFindsTheMissingName() {
    try (Cluster cluster = account.cluster("")) {
      assertThat(slurm("doctor", "-n", cluster.name()).stdout())
          .contains("FAILED slurm", "set spec.slurmCluster to sandbox");
    }
  }

  @Test
  void aHeaderMayNameTheOnlyCluster() {
    Job.run("header", "script: {inline: \"#!/bin/sh\\n#SBATCH --clusters=sandbox\\ntrue\"}")
        .succeeds();
  }
}
