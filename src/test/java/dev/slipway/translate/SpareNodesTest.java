package dev.slipway.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.slurm.SbatchOption;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpareNodesTest {
  private static SpareNodes of(String fields) {
    SlurmJobSpec spec =
        Manifests.job(
                "{command: [x], restart: {when: [Error], inPlace: true, spareNodes: 1}, "
                    + fields
                    + "}")
            .getSpec();
    return SpareNodes.of(spec, RequestOptions.of(spec.request(), ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gpusPerNode: 1            | 1 | --nodes=2 --ntasks=2 --ntasks-per-node=1 --no-kill
      nodes: 2, tasksPerNode: 4 | 8 | --nodes=3 --ntasks=12 --ntasks-per-node=4 --no-kill
      nodes: 2, tasks: 5        | 5 | --nodes=3 --ntasks=9 --ntasks-per-node=3 --no-kill
      """)
  void aSpareHasRoomForAnyNodesTasks(String fields, int tasks, String options) {
    assertThat(of(fields).tasks()).isEqualTo(tasks);
    assertThat(of(fields).options())
        .extracting(SbatchOption::argument)
        .containsExactly(options.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "tasks: 8, give nodes too",
    "sbatchArgs: [--nodes=2-4], one number",
    "sbatchArgs: [--gpus=8], --gpus does not go"
  })
  void aRequestThatGivesASpareNoSizeIsInvalid(String fields, String why) {
    assertThatThrownBy(() -> of(fields)).isInstanceOf(InvalidJob.class).hasMessageContaining(why);
  }
}
