package dev.slipway.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.Fields;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttemptsTest {
  private static Scene running() {
    return new Scene(
            "restart: {when: [Error, Hung, NodeFailure, TimeLimit], inPlace: true}, checkpoint: {}")
        .running();
  }

  private static List<String> events(Scene scene) {
    return scene.decide().events().stream()
        .map(event -> event.reason() + ": " + event.message())
        .toList();
  }

  @Test
  void noNodeStaysExcludedOnceTheLastAttemptHasDroppedItsSuspicion() {
    Scene scene =
        running()
            .restarted("slurmRestarts=0 excluded=n2")
            .ended("excluded= cause=Error exitCode=7 final=final time=5");

    assertThat(scene.decide().status().excludedNodes()).isNull();
  }

  @Test
  void aRestartInPlaceKeepsRunningAndIsToldOnceWithItsCauseRankAndNode() {
    Scene scene =
        running().ended("cause=Error exitCode=3 rank=1 node=n2 time=5 inPlace=1").listed("RUNNING");

    assertThat(scene.decide().status().phase()).isEqualTo(Phase.Running);
    assertThat(events(scene))
        .containsExactly(
            "Error: Attempt 0 has ended. Rank 1 on n2 exited with code 3. The next starts in place.");

    scene.stored().restarted("slurmRestarts=0 nodeList=n[1,3] excluded=n2");
    SlurmJobStatus status = scene.decide().status();
    assertThat(events(scene)).isEmpty();
    assertThat(status.phase()).isEqualTo(Phase.Running);
    assertThat(status.restarts()).isOne();
    assertThat(status.excludedNodes()).isEqualTo("n2");
    assertThat(status.attempts())
        .containsExactly(
            new SlurmJobStatus.Attempt(0, "Error", 3, 1, "n2", "n1", null, "1970-01-01T00:00:05Z"),
            new SlurmJobStatus.Attempt(1, null, null, null, null, "n[1,3]", null, null));
  }

  @Test
  void aRequeueAfterRestartsInPlaceTakesTheNextNumber() {
    Scene scene =
        running()
            .ended("cause=Hung time=5 inPlace=1")
            .restarted("slurmRestarts=0 node=n1")
            .stored()
            .listed(1, false, Scene.row("7", "PENDING", "BeginTime", 1));

    SlurmJobStatus status = scene.decide().status();
    assertThat(status.phase() + " " + status.restarts()).isEqualTo("Queued 2");
    assertThat(events(scene))
        .containsExactly(
            "NodeFailure: Attempt 1 has ended. A node of the job failed: n1, which ran its batch script.",
            "Requeued: Slurm has requeued the job; this is restart 2.");
    scene.stored().listing = null;
    assertThat(scene.decide().status().attempts())
        .extracting(SlurmJobStatus.Attempt::reason)
        .containsExactly("Hung", "NodeFailure");
    assertThat(events(scene)).isEmpty();
  }

  @Test
  void theLastAttemptsEndIsToldAsTheJobs() {
    Scene scene = running().ended("cause=Hung message=silence time=5 final=final");

    assertThat(events(scene)).containsExactly("Hung: The job hung: silence.");
    assertThat(scene.decide().status().slurmState()).isEqualTo("FAILED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"time=5", "cause=NoSuchCause time=5"})
  void anAttemptThatEndedWithoutAKnownCauseBlamesNoTask(String ended) {
    SlurmJobStatus status = running().ended(ended).listed("RUNNING").decide().status();

    assertThat(status.failure()).isNull();
    assertThat(status.attempts())
        .extracting(SlurmJobStatus.Attempt::reason)
        .containsExactly("NodeFailure");
  }

  @Test
  void aCheckpointSignalWithNoHandlerIsWarnedOfOnce() {
    Scene scene = running().with(it -> it.unhandled = Fields.parse("rank=0\nhandled=USR1,TERM"));

    assertThat(scene.decide().events()).singleElement().matches(JobEvent::warning);
    assertThat(events(scene).get(0))
        .startsWith("CheckpointUnhandled: ")
        .contains("signal USR2", "It handles USR1, TERM");
    assertThat(events(scene.stored())).isEmpty();
  }
}
