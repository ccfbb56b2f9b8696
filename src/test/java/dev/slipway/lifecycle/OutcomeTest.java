package dev.slipway.lifecycle;

import static dev.slipway.lifecycle.Scene.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.slipway.api.SlurmJobStatus;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Success needs proof, and a script runs again only by the rule that it has chosen. */
class OutcomeTest {
  private static Scene job() {
    return new Scene("");
  }

  private static Scene script(String fields) {
    return new Scene("script: {inline: x}, " + fields);
  }

  static Stream<Arguments> table() {
    return Stream.of(
        arguments(
            "Slurm's word alone is no success",
            job().accepted().listed("COMPLETED").tidied(),
            "Failed Error"),
        arguments(
            "nor with an attempt that recorded no end",
            script("").running().listed("COMPLETED").tidied(),
            "Failed Error"),
        arguments(
            "nor with a command that was signalled",
            job().running().ended("cause=Signalled exitCode=0 time=1").listed("COMPLETED").tidied(),
            "Failed Error"),
        arguments(
            "nor is half a record, once Slurm has forgotten the job",
            job().running().ended("cause=Succeeded").listed(999, false).tidied(),
            "Failed Error"),
        arguments(
            "a signalled script that exited with 0 succeeds if Slurm agrees",
            script("")
                .running()
                .ended("cause=Signalled exitCode=0 time=1")
                .listed("COMPLETED")
                .tidied(),
            "Succeeded Completed"),
        arguments(
            "but not on the strength of an earlier run",
            script("")
                .running()
                .ended("cause=Signalled exitCode=0 time=1")
                .listed(1, false, row("7", "COMPLETED", "", 1))
                .tidied(),
            "Failed Error"),
        arguments(
            "a script keeps Slurm's rule for requeueing",
            script("").running().listed(1, false, row("7", "PENDING", "BeginTime", 1)),
            "Queued BeginTime"),
        arguments(
            "unless it has restart",
            script("restart: {when: []}")
                .running()
                .listed(1, false, row("7", "PENDING", "BeginTime", 1))
                .tidied(),
            "Failed NodeFailure"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("table")
  void decides(String claim, Scene scene, String verdict) {
    SlurmJobStatus status = scene.decide().status();

    assertThat(status.phase() + " " + status.reason()).isEqualTo(verdict);
  }

  @Test
  void aSuccessWithoutProofSaysWhatIsMissing() {
    SlurmJobStatus status = job().running().listed("COMPLETED").tidied().decide().status();

    assertThat(status.message()).contains("no record that the workload ran", "(Slurm: COMPLETED)");
    assertThat(status.exitCode()).isNull();
  }

  @Test
  void eachFurtherRunOfAScriptIsInItsStatusAndItsEvents() {
    Decision decision =
        script("")
            .running()
            .ended("cause=Signalled exitCode=143 time=1")
            .restarted("slurmRestarts=1")
            .decide();

    assertThat(decision.status().attempts())
        .extracting(SlurmJobStatus.Attempt::number)
        .containsExactly(0, 1);
    assertThat(decision.events()).extracting(JobEvent::reason).containsExactly("Requeued");
  }
}
