package dev.slipway.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.JobRecord;
import dev.slipway.run.Turn;
import dev.slipway.site.gate.JobRecordBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnsTest {
  @ParameterizedTest
  @CsvSource({
    "PENDING, PENDING,   Queued,  Priority",
    "PENDING, RUNNING,   Queued,  WaitingForAllocation",
    "RUNNING, RUNNING,   Running, Running",
    "RUNNING, PENDING,   Running, Running",
    "RUNNING, TIMEOUT,   Failed,  TimeLimit",
    "RUNNING, CANCELLED, Failed,  Cancelled",
    "PENDING, COMPLETED, Failed,  AllocationEnded",
    "FAILED,  RUNNING,   Failed,  Error"
  })
  void aJobStandsAsItsTurnAndItsAllocationDo(
      Turn.State turn, String allocation, Phase phase, String reason) {
    Scene scene = new Scene("allocation: dev");
    scene = turn == Turn.State.RUNNING ? scene.running() : scene.accepted();
    scene.listed(1, true, Scene.row("7", allocation, "Priority", 0)).tidied();
    JobRecord record =
        JobRecordBuilder.builder(scene.record())
            .kept(new JobRecord.Kept("lab.dev.0", new Turn(turn, 0, 0, 1)))
            .build();

    SlurmJobStatus status = scene.decide(record).status();

    assertThat(status.phase()).isEqualTo(phase);
    assertThat(status.reason()).isEqualTo(reason);
  }
}
