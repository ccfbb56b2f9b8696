package dev.slipway.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.run.JobDirectory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackedArrayTest {
  private static Submission translate(String fields) {
    SlurmClusterSpec cluster = Manifests.cluster("c", "{access: [{}]}").getSpec();
    SiteRules rules =
        SiteRules.of(cluster, cluster.access().get(0), SiteProfile.choose(null, "", "", ""));
    Site site = new Site(new JobDirectory("/state", "lab.train.0"), "/state/init/0", rules, null);
    return Translation.of(Manifests.job("{command: [x], " + fields + "}"), site, null, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      timeLimit: 10m    | elementsPerNode: 8                    | --nodes=1 --ntasks-per-node=1 --cpus-per-task=8 --array=0-0
      cpusPerTask: 2    | elementsPerNode: 4, nodes: 2, allocations: 3, timeLimit: 4h | --nodes=2 --ntasks-per-node=1 --cpus-per-task=8 --time=04:00:00 --no-kill --array=0-2
      memoryPerNode: 2G | elementsPerNode: 8, elementsPerGpu: 4 | --nodes=1 --ntasks-per-node=1 --cpus-per-task=8 --gpus-per-node=2 --mem=16G --array=0-0
      gpusPerTask: 2    | elementsPerNode: 2                    | --nodes=1 --ntasks-per-node=1 --cpus-per-task=2 --gpus-per-node=4 --array=0-0
      """)
  void slurmIsAskedForAllocationsThatHoldTheElements(String element, String packing, String sent) {
    Submission submission =
        translate(element + ", array: {indices: 0-999999, packing: {" + packing + "}}");

    assertThat(submission.options())
        .filteredOn(option -> !option.matches("--(job-name|output|open-mode|requeue).*"))
        .containsExactlyInAnyOrder(sent.split(" "));
    assertThat(submission.records().get("elements")).asString().isEqualTo("0-999999");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      timeLimit: 1h                       | 0-9       | can never fit
      nodes: 2                            | 0-9       | one task on one node
      checkpoint: {}                      | 0-9       | spec.checkpoint does not go
      sbatchArgs: [--gres=gpu:1]          | 0-9       | give --gres as a field
      workingDir: $SLURM_ARRAY_TASK_ID    | 0-9       | cannot name SLURM_ARRAY_TASK_ID
      cpusPerTask: 1                      | 0-1000000 | over the limit of 1,000,000
      """)
  void whatCannotBePackedIsInvalid(String field, String indices, String why) {
    assertThatThrownBy(
            () ->
                translate(
                    field
                        + ", array: {indices: "
                        + indices
                        + ", packing: {elementsPerNode: 2, timeLimit: 1h}}"))
        .isInstanceOf(InvalidJob.class)
        .hasMessageContaining(why);
  }

  @Test
  void aQuotaCountsTheAllocationsAndNotTheElements() {
    Demand demand =
        Demand.of(
            Manifests.job(
                    "{command: [x], array: {indices: 0-9999, packing: {elementsPerNode: 8, nodes: 2, allocations: 3}}}")
                .getSpec());

    assertThat(List.of(demand.elements(0), demand.nodes(), demand.cpusPerNode()))
        .containsExactly(3L, 2L, 8L);
  }
}
