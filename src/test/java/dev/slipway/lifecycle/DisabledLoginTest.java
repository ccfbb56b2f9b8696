package dev.slipway.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;

class DisabledLoginTest {
  private static final String WHY = "The entry is disabled.";

  private static Decision disabled(Scene scene) {
    return scene.with(s -> s.disabled = WHY).decide();
  }

  @Test
  void aJobIsNeitherStagedNorSubmitted() {
    for (Scene scene : List.of(new Scene(""), new Scene("").staged())) {
      Decision decision = disabled(scene);

      assertThat(decision.action()).isNull();
      assertThat(decision.status().reason()).isEqualTo("NoAccess");
      assertThat(decision.status().message()).isEqualTo(WHY);
    }
  }

  @Test
  void aJobThatRunsIsStillFollowed() {
    assertThat(disabled(new Scene("").running()).status().phase()).isEqualTo(Phase.Running);
  }
}
