package dev.slipway.kubejob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchJobTest {
  @ParameterizedTest
  @CsvSource({"v1.30.2, true", "v1.31.14-eks-3abbec1, true", "v1.32.0, false", "v1.100.1, false"})
  void aKubernetesThatDropsManagedByIsRefused(String version, boolean refused) {
    Throwable refusal = catchThrowable(() -> BatchJob.requireManagedBy(version));

    assertThat(refusal != null).isEqualTo(refused);
  }
}
