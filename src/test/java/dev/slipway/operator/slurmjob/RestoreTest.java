package dev.slipway.operator.slurmjob;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.api.SlurmJobStatus.RecordedOutcome;
import dev.slipway.site.FakeSlurm;
import dev.slipway.site.OwnedRun;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects that are exported, deleted, and applied again with their annotations. */
class RestoreTest {
  private static final String JOB = "{command: [train]}";

  private final Bench bench = new Bench();
  private final FakeSlurm.Row row = bench.submit("job", JOB).get(0);
  private final Map<String, String> exported =
      new HashMap<>(bench.store.jobs.get("job").getMetadata().getAnnotations());

  private void delete() {
    bench.store.delete("job");
    bench.settle();
    assertThat(bench.store.jobs).isEmpty();
  }

  private SlurmJobStatus apply(String spec) {
    bench.store.create("job", spec).getMetadata().setAnnotations(new HashMap<>(exported));
    bench.settle();
    return bench.status("job");
  }

  @Test
  void theWriteThatGuardsSbatchRecordsWhereAndWhat() {
    assertThat(exported)
        .containsEntry(SlurmJob.STAGED_ON, "stepped")
        .containsEntry(SlurmJob.STAGED_AS, "usera")
        // Stored objects have this digest, so it may never change.
        .containsEntry(SlurmJob.STAGED_SPEC, "23cb3d0fb69f1c3015252b07450d625a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        JOB,
        "{command: [train], timeLimit: 1h, partition: p, qos: q, suspend: true, ttlSecondsAfterFinished: 0, cluster: stepped}"
      })
  void aFinishedJobShowsItsRunAndDoesNotRunAgain(String spec) {
    bench.succeed(row);
    SlurmJobStatus before = bench.status("job");
    delete();
    SlurmJobStatus status = apply(spec);

    assertThat(status.phase() + " " + status.reason()).isEqualTo("Pending AlreadyRan");
    assertThat(status.message()).contains("has Succeeded", "kubectl slurm rerun job");
    assertThat(status)
        .extracting("directory", "jobId", "outputPath")
        .containsExactly(before.directory(), before.jobId(), before.outputPath());
    assertThat(bench.node.slurm.calls).isOne();
    delete();
  }

  @ParameterizedTest
  @CsvSource({
    "true, Succeeded, Queued",
    "true, Finished, Queued",
    "true, Failed, Failed",
    "false, Failed, Failed",
    "false, Finished, Failed"
  })
  void dependentsTakeTheRecordedOutcomeAndFailIfThereIsNone(
      boolean ended, String state, Phase phase) {
    if (ended) {
      bench.succeed(row);
    }
    delete();
    bench.store.create("after", "{command: [a], dependsOn: [{name: job, state: " + state + "}]}");

    assertThat(apply(JOB).recordedOutcome())
        .isEqualTo(ended ? RecordedOutcome.Succeeded : RecordedOutcome.None);
    assertThat(bench.status("after").phase()).isEqualTo(phase);
    assertThat(bench.node.slurm.rows).allMatch(any -> any.dependency.isEmpty());
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void anotherSpecIsANewJobThatNeverShowsTheOldOutcome(
      boolean deletionWasSeen, boolean digestWasExported) {
    bench.succeed(row);
    if (deletionWasSeen) {
      delete();
    }
    exported.keySet().removeIf(name -> !digestWasExported && name.equals(SlurmJob.STAGED_SPEC));
    SlurmJobStatus status = apply("{command: [train, --longer]}");

    assertThat(status.phase()).isEqualTo(Phase.Queued);
    assertThat(status.jobId()).isNotEqualTo(row.id);
    assertThat(status.directory()).isNotEqualTo(row.run.directory.path());
  }

  @Test
  void aSpecThatIsNotKnownCountsAsTheSame() {
    bench.succeed(row);
    delete();
    exported.keySet().retainAll(Set.of(SlurmJob.RUN_ID));
    row.run.files.remove(OwnedRun.RECORD);
    assertThat(apply("{command: [other]}").recordedOutcome()).isEqualTo(RecordedOutcome.Succeeded);

    delete();
    bench.node.runs.clear();
    assertThat(apply("{command: [other]}").recordedOutcome()).isEqualTo(RecordedOutcome.None);
    assertThat(bench.node.slurm.calls).isOne();
  }

  @Test
  void aJobThatWasNeverDeletedIsFoundAgain() {
    assertThat(apply(JOB).jobId()).isEqualTo(row.id);
    bench.succeed(row);
    assertThat(bench.status("job").phase()).isEqualTo(Phase.Succeeded);
  }
}
