package dev.slipway.operator.batchjob;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchJobCacheTest {
  @ParameterizedTest
  @CsvSource({"slipway.dev/operator, true", "example.org/other, false", ", false"})
  void onlyOurOwnJobsAreKeptWhole(String managedBy, boolean whole) {
    Job job =
        new JobBuilder()
            .withNewMetadata()
            .withName("a")
            .withResourceVersion("7")
            .addToAnnotations("big", "text")
            .endMetadata()
            .withNewSpec()
            .withManagedBy(managedBy)
            .endSpec()
            .build();
    BatchJobCache cache = new BatchJobCache();

    cache.put("a", job);

    assertThat(cache.get("a").getMetadata().getResourceVersion()).isEqualTo("7");
    assertThat(cache.get("a").getSpec() != null).isEqualTo(whole);
    assertThat(cache.get("a").getMetadata().getAnnotations().containsKey("big")).isEqualTo(whole);
  }
}
