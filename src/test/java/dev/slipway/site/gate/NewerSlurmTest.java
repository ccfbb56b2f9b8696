package dev.slipway.site.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.shell.Shell;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gate's own shell, against what later releases of Slurm print. */
class NewerSlurmTest {
  private static String bash(String file, String script) throws IOException {
    return new String(
        new ProcessBuilder("bash", "-c", Shell.script(file) + script)
            .start()
            .getInputStream()
            .readAllBytes(),
        UTF_8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SLURM_STEP_ID=-5", "SLURM_STEP_ID="})
  void theBatchScriptIsNoSecondRankZero(String batchStep) throws IOException {
    String script =
        """
        job=9$$
        env SLURM_JOB_ID=$job SLURM_PROCID=0 %s sleep 600 >/dev/null &
        batch=$!
        env SLURM_JOB_ID=$job SLURM_PROCID=0 SLURM_STEP_ID=0 sleep 600 >/dev/null &
        until grep -qs "=$job" /proc/$!/environ && grep -qs "=$job" /proc/$batch/environ; do sleep 0.05; done
        (SLURM_JOB_ID=$job; usage) | cut -d ' ' -f 2
        kill $batch $!
        """;

    assertThat(bash("gate/usage.sh", script.formatted(batchStep)).lines())
        .containsExactlyInAnyOrder("-1", "0");
  }

  @Test
  void aStepThatOnlyTheStepManagerKnowsIsSignalled() throws IOException {
    String script =
        """
        find_running() { running=('7 7 job node1 1'); }
        slurm() {
          case $1 in
            squeue) echo '7.batch batch' ;;
            scontrol) printf 'StepId=7.%s UserId=1 State=RUNNING Nodes=1 Name=%s Network=(null)\\n' batch batch 0 slipway-init 1 slipway-visit ;;
            *) echo "$*" >&3 ;;
          esac
        }
        send /state key 7 '' USR1 steps 3>&1
        """;

    assertThat(bash("gate/steps.sh", script)).isEqualTo("scancel --signal=USR1 7.0\nok\n");
  }
}
