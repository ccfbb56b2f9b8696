package dev.slipway.init.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.Machine;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuBindingTest {
  private static final Map<String, String> MASKS =
      Map.of(
          "CUDA",
          "CUDA_VISIBLE_DEVICES",
          "ROCR",
          "ROCR_VISIBLE_DEVICES",
          "HIP",
          "HIP_VISIBLE_DEVICES",
          "ZE",
          "ZE_AFFINITY_MASK");

  @TempDir Path root;

  private static String[] masks(String text) {
    return text == null
        ? new String[0]
        : Stream.of(text.split(" "))
            .map(mask -> mask.split("=", 2))
            .map(mask -> MASKS.get(mask[0]) + "=" + mask[1])
            .toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # 4 GPUs | --gpus | task | of | inherited         | uses  | positions | written
      0x10de   | auto   | 1 | 2 |                        | 2,3   | 2,3 |
      0x10de   | auto   | 6 | 8 |                        | 2     | 2   |
      0x10de   | auto   | 1 | 3 | CUDA=5,6,7             | 6     | 1   |
      0x10de   | auto   | 0 | 1 | CUDA=                  | ''    |     |
      0x10de   | auto   | 0 | 1 | CUDA=NoDevFiles        | ''    |     |
      0x10de   | skip   | 1 | 2 | CUDA=1,2               | 1,2   | 0,1 |
      0x10de   | ALL    | 1 | 2 |                        | 0,1,2,3 | 0,1,2,3 | CUDA=0,1,2,3
      0x10de   | 3      | 1 | 2 |                        | 3,0,1 | 0,1,2 | CUDA=3,0,1
      0x10de   | 0      | 1 | 2 | CUDA=0,1               | ''    |     | CUDA=
      0x10de   | 1      | 1 | 2 | CUDA=MIG-a,GPU-b       | GPU-b | 0   | CUDA=GPU-b
      0x10de   | 1      | 1 | 2 | CUDA=2,3 ROCR=2,3 ZE=2,3 | 3   | 0   | CUDA=3 ZE=3
               | 1      | 1 | 2 | CUDA=0,1 ROCR=0,1      | 1     | 0   | CUDA=1
               | 1      | 1 | 2 | ROCR=4,5               | 5     | 0   | CUDA=0 ROCR=5
               | all    | 0 | 1 |                        | ''    |     |
      0x1002   | 1      | 1 | 2 | CUDA=2,3 ROCR=2,3      | 3     | 0   | CUDA=0 ROCR=3
      0x1002   | 1      | 1 | 2 | HIP=1,0 ROCR=2,3       | 0     | 0   | CUDA=0 HIP=0
      0x1002   | 2      | 1 | 2 |                        | 2,3   | 0,1 | CUDA=0,1 ROCR=2,3
      0x8086   | 1      | 1 | 2 | ZE=0.0,0.1             | 0.1   | 0   | CUDA=0.1 ZE=0.1
      0x8086   | 1      | 2 | 4 |                        | 2     | 0   | CUDA=2 ZE=2
      """)
  void aTaskUsesItsShareAndNarrowsOneLayer(
      String vendor,
      String policy,
      int task,
      int of,
      String inherited,
      String uses,
      String positions,
      String written) {
    Machine machine = new Machine(root, 1, 8, 1, false);
    if (vendor != null) {
      machine.gpus(vendor, 0, 0, 0, 0);
    }
    Machine.Bound bound = machine.bind(task, of, "--gpus " + policy, masks(inherited));
    Map<String, String> set = bound.variables();
    assertThat(String.join(",", bound.gpus())).isEqualTo(uses);
    assertThat(set.get("JAX_LOCAL_DEVICE_IDS")).isEqualTo(positions);
    assertThat(set.get("SLIPWAY_DEVICE"))
        .isEqualTo(positions == null ? null : positions.substring(0, 1));
    assertThat(set.get("GPU_DEVICE_ORDINAL")).isEqualTo(set.get("CUDA_VISIBLE_DEVICES"));
    assertThat(
            set.entrySet().stream()
                .filter(each -> MASKS.containsValue(each.getKey()))
                .map(String::valueOf))
        .containsExactlyInAnyOrder(masks(written));
  }

  @Test
  void aLocalRankPastTheDevicesIsKeptWithAWarningThatNamesTheFlag() {
    Machine machine = new Machine(root, 1, 8, 1, false);
    String[] own = {"CUDA_VISIBLE_DEVICES=0", "SLURM_GPUS_PER_TASK=1"};
    assertThat(machine.bind(3, 4, "", own).localRank()).isEqualTo(3);
    assertThat(machine.bind(3, 4, "", own).warnings())
        .anyMatch(warning -> warning.contains("--local-rank device"));
    assertThat(machine.bind(3, 4, "--local-rank device", own).localRank()).isZero();
    assertThat(machine.bind(3, 4, "--local-rank device", own).warnings())
        .noneMatch(warning -> warning.contains("LOCAL_RANK"));
  }

  @ParameterizedTest
  @CsvSource({
    "CUDA=0, SLURM_TRES_BIND=gres/gpu:per_task:1, true, 1",
    "CUDA=3, SLURM_TRES_BIND=gres/gpu:per_task:1, false, 3",
    "'CUDA=0,1', SLURM_GPU_BIND=none, false,"
  })
  void aTaskThatCannotSeeItsPeersIsWarnedAndAVisitorGetsItsGpu(
      String mask, String binding, boolean hidden, String visitors) {
    Machine.Bound bound =
        new Machine(root, 1, 8, 1, false)
            .bind(1, 2, "", masks(mask)[0], binding, "SLURM_GPUS_PER_TASK=1");

    assertThat(bound.warnings().stream().anyMatch(warning -> warning.contains("--gpu-bind=none")))
        .isEqualTo(hidden);
    assertThat(bound.visitor() == null ? null : bound.visitor().masks().get("CUDA_VISIBLE_DEVICES"))
        .isEqualTo(visitors);
  }

  @ParameterizedTest
  @CsvSource({
    "0x1002, auto, 1, true",
    "0x1002, auto, '0,1', false",
    "0x1002, all, 1, false",
    "0x10de, auto, 1, false"
  })
  void oneListInBothOfRocmsLayersIsWarnedOfWhereItLosesGpus(
      String vendor, String policy, String list, boolean warned) {
    Machine machine = new Machine(root, 1, 8, 1, false).gpus(vendor, 0, 0);

    assertThat(
            machine
                .bind(0, 1, "--gpus " + policy, masks("CUDA=%s ROCR=%1$s".formatted(list)))
                .warnings())
        .hasSize(warned ? 1 : 0);
  }

  @Test
  void sharingAGpuIsWarnedOf() {
    Machine machine = new Machine(root, 1, 8, 1, false).gpus(Machine.NVIDIA, 0, 0, 0, 0);
    assertThat(machine.bind(6, 8, "--local-rank device").warnings())
        .singleElement()
        .asString()
        .contains("oversubscribed");
  }

  @Test
  void aMaskThatIsTheTasksOwnIsNotDividedAgain() {
    Machine machine = new Machine(root, 1, 8, 1, false);
    assertThat(
            machine.bind(1, 2, "", "CUDA_VISIBLE_DEVICES=2,3", "SLURM_GPUS_PER_TASK=a100:2").gpus())
        .containsExactly("2", "3");
  }

  @Test
  void cudaIsToldToCountInPciOrderOnlyWhereTheNumbersAreOurs() {
    Machine machine = new Machine(root, 1, 2, 1, false).gpus(Machine.NVIDIA, 0, 0);
    assertThat(machine.bind(0, 1, "").variables()).containsEntry("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    assertThat(machine.bind(0, 1, "", "CUDA_VISIBLE_DEVICES=1").variables())
        .doesNotContainKey("CUDA_DEVICE_ORDER");
  }
}
