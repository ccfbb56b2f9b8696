package dev.slipway.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SiteOptionsTest {
  private static List<SbatchOption> options(String words) {
    return SbatchOptions.parse(words.isEmpty() ? List.of() : List.of(words.split(" ")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --gpus-per-node=1 | --gres=gpu:2                      | --gpus-per-node=1
      --gpus-per-node=1 | --gres=nvme:9,gpu:a100:2,gpumem:8 | --gres=nvme:9,gpumem:8 --gpus-per-node=1
      --gres=gpu:2      | --gpus-per-node=1                 | --gres=gpu:2
      --gres=nvme:9     | --gpus-per-node=1                 | --gpus-per-node=1 --gres=nvme:9
      --gpus-per-task=1 | --gres=gpu:2                      | --gres=gpu:2 --gpus-per-task=1
      """)
  void gpusForEachNodeAreAskedForOnce(String upper, String lower, String sent) {
    assertThat(RequestOptions.over(options(upper), options(lower))).isEqualTo(options(sent));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-M wice", "--cluster=WICE", "--clusters=genius,wice", "-Mall"})
  void aHeaderMayNameTheClusterInUse(String words) {
    assertThat(new ClusterName("wice", true).settle(List.of(options(words + " -N2"))))
        .containsExactly(options("-N2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"wice", ""})
  void aHeaderThatNamesAnotherIsInvalid(String inUse) {
    assertThatThrownBy(() -> new ClusterName(inUse, false).settle(List.of(options("-M genius"))))
        .isInstanceOf(InvalidJob.class)
        .hasMessageContaining("--clusters=genius is not the cluster in use");
  }
}
