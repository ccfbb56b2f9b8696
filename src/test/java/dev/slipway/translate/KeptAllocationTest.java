package dev.slipway.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.api.Manifests;
import dev.slipway.api.Request;
import dev.slipway.run.JobDirectory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeptAllocationTest {
  private static final KeptAllocation DEV =
      new KeptAllocation(
          "dev",
          request("nodes: 2, cpusPerTask: 8, gpusPerNode: 4, memoryPerNode: 8G, timeLimit: 1h"),
          new JobDirectory("/state", "lab.dev.0"),
          "7");

  private static Request request(String fields) {
    return Manifests.job("{command: [x], " + fields + "}").getSpec().request();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      partition: any  | ''
      tasks: 1        | --nodes=1 --ntasks=1 --ntasks-per-node=1 --cpus-per-task=8
      tasksPerNode: 4 | --nodes=2 --ntasks=8 --ntasks-per-node=4 --cpus-per-task=2
      gpusPerNode: 1  | --gpus-per-node=1
      """)
  void aJobGetsAllOfItUnlessItAsksForLess(String fields, String options) {
    assertThat(String.join(" ", DEV.srunOptions(request(fields)))).isEqualTo(options);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      nodes: 3                          | 3 nodes
      tasksPerNode: 2, cpusPerTask: 8   | 16 CPUs
      tasksPerNode: 8, gpusPerTask: 1   | 8 GPUs
      memoryPerNode: 9G                 | 9216 MiB
      timeLimit: 2h                     | 7200 seconds
      """)
  void aJobThatAsksForMoreIsInvalid(String fields, String why) {
    assertThatThrownBy(() -> DEV.srunOptions(request(fields)))
        .isInstanceOf(InvalidJob.class)
        .hasMessageContaining(why);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      reserve: {}, command: [x]                             | spec.command does not go with reserve
      allocation: dev, script: {inline: x}                  | spec.script does not go with allocation
      allocation: dev, command: [x], array: {indices: 0-1}  | spec.array does not go with allocation
      """)
  void fieldsThatCannotApplyAreNamed(String fields, String why) {
    assertThatThrownBy(() -> Validation.check(Manifests.job("{" + fields + "}").getSpec()))
        .hasMessageContaining(why);
  }
}
