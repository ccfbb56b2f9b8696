package dev.slipway.kueue;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  private static SlurmJob job(String spec) {
    SlurmJob job = Manifests.job("{" + spec + "}");
    job.getMetadata().getLabels().put("kueue.x-k8s.io/queue-name", "lab");
    return job;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''            | phase: Suspended           |                                | true  | Enqueue
      ''            | phase: Running             |                                | true  | Enqueue
      suspend: true | phase: Suspended           |                                | false |
      ''            | phase: Suspended           | QuotaReserved                  | true  |
      ''            | phase: Pending             | QuotaReserved Admitted         | false |
      ''            | phase: Queued, jobId: "1"  | QuotaReserved Admitted         | false | PodsReady
      ''            | phase: Running             | QuotaReserved Admitted Evicted | true  |
      ''            | phase: Suspended, reason: SuspendedBySlurm | QuotaReserved Admitted Evicted | true |
      ''            | phase: Suspended           | QuotaReserved Admitted Evicted | true  | Evicted
      suspend: true | phase: Running             | QuotaReserved Admitted         | false |
      suspend: true | phase: Suspended           | QuotaReserved Admitted         | false | Withdraw
      array: {indices: 0-1} | phase: Running     | QuotaReserved Admitted         | true  |
      array: {indices: 0-1} | phase: Suspended           | QuotaReserved Admitted         | true  | Withdraw
      ''            | phase: Failed, message: m  | QuotaReserved Admitted         | false | Finished
      """)
  void aJobRunsOnlyWhileAdmittedAndGivesQuotaBackOnlyOnceStopped(
      String spec, String status, String conditions, boolean held, String change)
      throws IOException {
    SlurmJob job = job(spec);
    job.setStatus(new YAMLMapper().readValue("{" + status + "}", SlurmJobStatus.class));
    Workload workload =
        conditions == null ? null : new Workload(WorkloadRequest.of(job(""), "gpu", null));
    for (String type : conditions == null ? new String[0] : conditions.split(" ")) {
      workload = workload.with(type, true, "", "", NOW);
    }
    Admission admission = new Admission(job, workload);
    Admission.Change next = admission.next(true, NOW);

    assertThat(admission.hold().why() != null).isEqualTo(held);
    if (next instanceof Admission.Report report) {
      assertThat(report.updated().holds(change)).isTrue();
      assertThat(report.updated().holds("QuotaReserved")).isEqualTo(!change.equals("Evicted"));
      assertThat(new Admission(job, report.updated()).next(true, NOW)).isNull();
    } else {
      assertThat(next == null ? null : next.getClass().getSimpleName()).isEqualTo(change);
    }
  }

  @Test
  void anArrayGivesBackTheQuotaOfElementsThatItNoLongerHas() throws IOException {
    SlurmJob job = job("nodes: 2, array: {indices: 0-9, maxRunning: 4}");
    job.setStatus(
        new YAMLMapper()
            .readValue(
                "{phase: Running, array: {succeeded: 0-7, failed: '8'}}", SlurmJobStatus.class));
    Workload admitted =
        new Workload(WorkloadRequest.of(job, "gpu", null))
            .with("QuotaReserved", true, "", "", NOW)
            .with("Admitted", true, "", "", NOW);

    Workload updated = ((Admission.Report) new Admission(job, admitted).next(true, NOW)).updated();

    assertThat(updated.reclaimable()).isEqualTo(6);
    assertThat(new Admission(job, updated).next(true, NOW)).isNull();
  }

  @Test
  void aJobTakesNoQuotaWhileItWaitsForAnother() {
    assertThat(new Admission(job(""), null).next(false, NOW)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                             | 1  | {"cpu":"1"}
      nodes: 2, tasksPerNode: 4, cpusPerTask: 2, gpusPerTask: 1, memoryPerGpu: 1G | 2 | {"cpu":"8","memory":"4096Mi","gpu":"4"}
      tasks: 9, tasksPerNode: 4, memoryPerCpu: 100                   | 3  | {"cpu":"4","memory":"400Mi"}
      nodes: 2, tasks: 5, gpusPerNode: 2, array: {indices: 0-99, maxRunning: 5} | 10 | {"cpu":"3","gpu":"2"}
      nodes: 2, tasks: 4, gpusPerNode: 8, restart: {when: [Error], inPlace: true, spareNodes: 1} | 3 | {"cpu":"2","gpu":"8"}
      script: {inline: "#!/bin/sh\\n#SBATCH -N2 --gres=gpu:a100:8 --mem=1G\\ntrue"} | 2 | {"cpu":"1","memory":"1024Mi","gpu":"8"}
      cpusPerTask: 2, script: {inline: "#!/bin/sh\\n#SBATCH -c8 -a0-9%3 --gres=gpu\\ntrue"}, sbatchArgs: [--gres=gpu:4] | 3 | {"cpu":"2","gpu":"4"}
      """)
  void aWorkloadCountsEachNodeOfEachElementThatMayRun(String spec, int count, String requests) {
    JsonNode podSet = WorkloadRequest.of(job(spec), "gpu", null).at("/spec/podSets/0");
    assertThat(podSet.get("count").asInt()).isEqualTo(count);
    assertThat(podSet.at("/template/spec/containers/0/resources/requests").toString())
        .isEqualTo(requests);
  }

  @Test
  void eachComponentOfAHeterogeneousJobIsCounted() {
    String header = "#!/bin/sh\\n#SBATCH -c4\\n#SBATCH hetjob\\n#SBATCH -N3 --gres=gpu:8";
    JsonNode podSets =
        WorkloadRequest.of(job("nodes: 2, script: {inline: \"" + header + "\"}"), "gpu", null)
            .at("/spec/podSets");

    assertThat(podSets.findValuesAsText("count")).containsExactly("2", "3");
    assertThat(podSets.findValues("requests"))
        .hasToString("[{\"cpu\":\"4\"}, {\"cpu\":\"1\",\"gpu\":\"8\"}]");
  }
}
