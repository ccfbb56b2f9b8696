package dev.slipway.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class SlurmJobTest {
  private final KubernetesSerialization fabric8 = new KubernetesSerialization();

  @Test
  void whatIsAskedOfSlurmSitsBesideTheOtherFieldsBothWays() {
    SlurmJob job =
        fabric8.unmarshal(
            "---\n{kind: SlurmJob, apiVersion: slipway.dev/v1alpha1, spec: {command: [a], nodes: 2, timeLimit: 90}}",
            SlurmJob.class);

    assertThat(job.getSpec().request().nodes()).isEqualTo(2);
    assertThat(job.getSpec().request().timeLimit()).isEqualTo("90");
    assertThat(fabric8.asJson(job))
        .contains("\"spec\":{\"command\":[\"a\"],\"nodes\":2,\"timeLimit\":\"90\"}");
  }
}
