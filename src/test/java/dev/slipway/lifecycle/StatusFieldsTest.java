package dev.slipway.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.run.ChangeableOption;
import dev.slipway.run.JobOptions;
import dev.slipway.site.gate.JobRecordBuilder;
import dev.slipway.slurm.QueueEntry;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusFieldsTest {
  @ParameterizedTest
  @CsvSource({
    ", 365-00:00:00, UNLIMITED",
    "365-0, 365-00:00:00, 365-00:00:00",
    ", 4:00:00, 04:00:00"
  })
  void theYearThatSlurmFillsInIsNoLimit(String asked, String listed, String shown) {
    Scene scene =
        new Scene("")
            .running()
            .listed(
                1,
                false,
                new QueueEntry("7", null, "RUNNING", "", 0, 0, null, null, "", "", listed, ""));
    scene.options =
        new JobOptions(
            asked == null ? Map.of() : Map.of(ChangeableOption.TIME, asked), Map.of(), false);

    assertThat(scene.decide().status().timeLimit()).isEqualTo(shown);
  }

  @Test
  void theImagesDigestIsShownAndOutlivesItsRecord() {
    Scene scene = new Scene("").running();
    scene.job.setStatus(
        scene
            .decide(JobRecordBuilder.builder(scene.record()).imageDigest("sha256:1").build())
            .status());

    assertThat(scene.decide().status().imageDigest()).isEqualTo("sha256:1");
  }

  @Test
  void anArrayThatNoPollHasSeenRunningKeepsTheStartOfItsFirstElement() {
    Scene scene = new Scene("").with(s -> s.indices = "0-9").running();

    scene.restarted("time=60").stored();
    scene.restarted("time=120");

    assertThat(scene.decide().status().startTime()).isEqualTo("1970-01-01T00:01:00Z");
  }
}
