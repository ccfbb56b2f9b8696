package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slipway.api.Phase;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Plays Kueue's part against the real API server, with the chart's rights and settings. */
@Disruptive
class KueueIT {
  private static final String KINDS = "src/test/resources/kueue-kinds.yaml";
  private static final String ADMITTED =
      """
      {"status": {"admission": {"clusterQueue": "all"}, "conditions": [
        {"type": "QuotaReserved", "status": "True"}, {"type": "Admitted", "status": "True"}%s]}}""";

  private static String chart(String template) {
    return Sandbox.run(
            "helm",
            "template",
            "deploy/chart",
            "-n",
            "slipway-system",
            "--set=kueue.enabled=true",
            "--show-only=templates/" + template)
        .ok();
  }

  private static void restartOperator(Map<String, String> settings) {
    Sandbox.kill("operator");
    Sandbox.start("operator", settings);
  }

  private static JsonNode workload(Job job, Predicate<JsonNode> wanted) {
    String path =
        "/apis/kueue.x-k8s.io/v1beta2/namespaces/default/workloads?labelSelector=kueue.x-k8s.io/job-uid="
            + job.resource().require().getMetadata().getUid();
    return Job.until(
        "the Workload of " + job.name(),
        () -> new ObjectMapper().readTree(Sandbox.client().raw(path)).at("/items/0"),
        found -> !found.isMissingNode() && wanted.test(found));
  }

  private static Predicate<JsonNode> has(String type, String status) {
    return workload ->
        workload
            .at("/status/conditions")
            .valueStream()
            .anyMatch(
                condition ->
                    condition.path("type").asText().equals(type)
                        && condition.path("status").asText().equals(status));
  }

  private static void decide(Job job, String moreConditions) {
    String name = workload(job, any -> true).at("/metadata/name").asText();
    Sandbox.kubectl(
            "patch",
            "workloads.kueue.x-k8s.io",
            name,
            "--subresource=status",
            "--type=merge",
            "-p",
            ADMITTED.formatted(moreConditions))
        .ok();
  }

  @AfterAll
  static void restore() {
    restartOperator(Map.of());
    Sandbox.kubectlWithInput(chart("kueue-rbac.yaml"), "delete", "--ignore-not-found", "-f", "-")
        .ok();
    Sandbox.kubectl("delete", "--ignore-not-found", "-f", KINDS).ok();
  }

  @Test
  void aLabelledJobWaitsRunsIsEvictedRunsAgainAndFinishes() {
    Sandbox.apply(chart("kueue-rbac.yaml")).ok();
    assertThat(chart("deployment.yaml")).contains("SLIPWAY_KUEUE_ENABLED");
    restartOperator(Map.of("SLIPWAY_KUEUE_ENABLED", "true"));
    Job job = Job.named("quota");
    Sandbox.apply(
            job.manifest(
                    """
                    nodes: 2
                    gpusPerNode: 1
                    command: [sh, -c, 'echo begun; test -n "$SLURM_RESTART_COUNT" || exec sleep 600']
                    """)
                .replace(
                    "metadata: {",
                    "metadata: {labels: {kueue.x-k8s.io/queue-name: lab, kueue.x-k8s.io/priority-class: high}, "))
        .ok();
    assertThat(job.waitsFor("WaitingForAdmission").jobId()).isNull();
    job.events("NotQueued");

    Sandbox.kubectl("apply", "-f", KINDS).ok();
    Sandbox.kubectl("wait", "--for=condition=Established", "-f", KINDS).ok();
    Sandbox.apply(
            "apiVersion: kueue.x-k8s.io/v1beta2\nkind: WorkloadPriorityClass\nmetadata: {name: high}\nvalue: 7")
        .ok();
    JsonNode asked = workload(job, any -> true).get("spec");
    assertThat(
            Stream.of("/queueName", "/priority", "/podSets/0/count")
                .map(field -> asked.at(field).asText()))
        .containsExactly("lab", "7", "2");

    decide(job, "");
    job.prints("begun", 2);
    workload(job, has("PodsReady", "True"));

    decide(job, ", {\"type\": \"Evicted\", \"status\": \"True\", \"reason\": \"Preempted\"}");
    JsonNode released = workload(job, has("QuotaReserved", "False"));
    assertThat(job.status().phase()).isEqualTo(Phase.Suspended);
    assertThat(has("Admitted", "False").and(has("Requeued", "True"))).accepts(released);
    assertThat(released.get("status").has("admission")).isFalse();

    decide(job, "");
    assertThat(job.succeeds().restarts()).isOne();
    workload(job, has("Finished", "True"));
    job.delete();
  }
}
