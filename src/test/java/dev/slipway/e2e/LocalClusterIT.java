package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import org.junit.jupiter.api.Test;

/** A local cluster must be the only one, so the others are taken away meanwhile. */
@Disruptive
class LocalClusterIT {
  @Test
  void itIsRefusedBesideOthersAndAloneRunsAsTheOperatorsOwnAccount() {
    String others = Sandbox.kubectl("get", "slurmclusters", "-oyaml").ok();
    try (Cluster cluster =
        Cluster.with("local", "{ssh: null, local: {}, access: [{namespaces: [NAMESPACE]}]}")) {
      Job job = cluster.run("local", "command: [sh, -c, 'id -un; printenv KUBECONFIG; exit 4']");
      assertThat(job.waitsFor("ClusterMisconfigured").message()).contains("operator of its own");
      cluster.shows("ClusterMisconfigured");

      Sandbox.kubectlWithInput(others, "delete", "-f-").ok();
      SlurmJobStatus status = job.fails("Error");

      assertThat(status.user()).isEqualTo("slipway");
      assertThat(status.failure().logTail()).isEqualTo("slipway");
    } finally {
      Sandbox.kubectlWithInput(others, "create", "-f-");
    }
    new Cluster("sandbox").shows("Connected");
  }
}
