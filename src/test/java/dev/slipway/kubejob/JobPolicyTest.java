package dev.slipway.kubejob;

import static dev.slipway.kubejob.BatchJobs.FABRIC8;
import static dev.slipway.kubejob.BatchJobs.job;
import static dev.slipway.kubejob.BatchJobs.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.Commitment;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.lifecycle.RunId;
import dev.slipway.lifecycle.SpecDigest;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobPolicyTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:01:00Z");

  /** The SlurmJob that the Job would make, which the Job is then made to record. */
  private static SlurmJob slurmJobOf(BatchJob job, String spec, String status) {
    SlurmJob slurmJob = Manifests.job("{" + spec + "}");
    slurmJob.setMetadata(JobTranslation.metadata(job));
    slurmJob.getMetadata().setGeneration(2L);
    ObjectNode whole =
        (ObjectNode)
            yaml(
                "observedGeneration: 2, reason: R, message: M., completionTime: '2030-01-01T00:00:10Z'");
    slurmJob.setStatus(
        FABRIC8.convertValue(whole.setAll((ObjectNode) yaml(status)), SlurmJobStatus.class));
    job.object()
        .getMetadata()
        .setAnnotations(
            Map.of(BatchJob.CREATED, job.uid(), SlurmJob.RUN_ID, RunId.current(slurmJob)));
    return slurmJob;
  }

  private static String summary(JobDecision decision) {
    JobStatus status = decision.status();
    List<String> words = new ArrayList<>();
    FABRIC8.convertValue(status, JsonNode.class).properties().stream()
        .filter(
            field ->
                !field.getKey().matches("conditions|.*Time")
                    && !field.getValue().asText().equals("0"))
        .forEach(field -> words.add(field.getKey() + "=" + field.getValue().asText()));
    status
        .getConditions()
        .forEach(condition -> words.add(condition.getType() + ":" + condition.getReason()));
    if (decision.write() instanceof JobDecision.Patch patch) {
      Stream.of("suspend", "maxRunning", SlurmJob.CANCEL)
          .filter(field -> patch.changes().findValue(field) != null)
          .forEach(field -> words.add("sets " + field));
    }
    return String.join(" ", words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''              | ''            | phase: Pending                       | active=1
      ''              | ''            | phase: Queued, jobId: "1"            | active=1 ready=1
      ''              | ''            | phase: Succeeded                     | succeeded=1 SuccessCriteriaMet:CompletionsReached Complete:CompletionsReached
      ''              | ''            | phase: Pending, reason: AlreadyRan, recordedOutcome: Succeeded | succeeded=1 SuccessCriteriaMet:CompletionsReached Complete:CompletionsReached
      ''              | ''            | phase: Pending, reason: AlreadyRan, recordedOutcome: None | FailureTarget:AlreadyRan Failed:AlreadyRan
      ''              | ''            | phase: Failed, reason: Rejected      | FailureTarget:Rejected Failed:Rejected
      ''              | ''            | phase: Failed, reason: Invalid       | FailureTarget:Unsupported Failed:Unsupported
      backoffLimit: 0 | ''            | phase: Failed, startTime: x          | failed=1 FailureTarget:BackoffLimitExceeded Failed:BackoffLimitExceeded
      backoffLimit: 2 | ''            | phase: Queued, failedAttempts: 2     | active=1 failed=2
      backoffLimit: 2 | ''            | phase: Queued, failedAttempts: 3     | active=1 failed=3 FailureTarget:BackoffLimitExceeded sets slipway.dev/cancel
      backoffLimit: 2 | ''            | phase: Queued, attempts: [{reason: NodeFailure}] | active=1 failed=1
      backoffLimit: 0 | restart: {when: [NodeFailure], uncounted: [NodeFailure]} | phase: Queued, attempts: [{reason: NodeFailure}] | active=1
      podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]} | '' | phase: Failed, reason: Error, exitCode: 42, startTime: x | failed=1 FailureTarget:PodFailurePolicy Failed:PodFailurePolicy
      completions: 3, completionMode: Indexed, successPolicy: {rules: [{succeededIndexes: 1-2, succeededCount: 1}]} | array: {indices: 0-2, maxRunning: 1} | phase: Running, array: {succeeded: "0"} | active=1 succeeded=1
      completions: 3, completionMode: Indexed, successPolicy: {rules: [{succeededIndexes: 1-2, succeededCount: 1}]} | array: {indices: 0-2} | phase: Running, array: {succeeded: "2"} | active=1 completedIndexes=2 succeeded=1 SuccessCriteriaMet:SuccessPolicy sets slipway.dev/cancel
      completions: 2, completionMode: Indexed, successPolicy: {rules: [{succeededCount: 1}]}, podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]} | array: {indices: 0-1} | phase: Failed, reason: Error, exitCode: 42, failure: {index: 0}, failedAttempts: 1, array: {succeeded: "1", failed: "0"} | completedIndexes=1 failed=1 succeeded=1 FailureTarget:PodFailurePolicy Failed:PodFailurePolicy
      completions: 2, completionMode: Indexed, successPolicy: {rules: [{succeededCount: 1}]}, activeDeadlineSeconds: 60 | array: {indices: 0-1} | phase: Failed, reason: Error, failedAttempts: 1, array: {succeeded: "1", failed: "0"} | completedIndexes=1 failed=1 succeeded=1 SuccessCriteriaMet:SuccessPolicy Complete:SuccessPolicy
      suspend: true   | ''            | phase: Running                       | active=1 Suspended:JobSuspended sets suspend
      suspend: true   | suspend: true | phase: Suspended                     | Suspended:JobSuspended
      suspend: true   | suspend: true | phase: Suspended, observedGeneration: 1 | active=1 Suspended:JobSuspended
      suspend: true   | suspend: true | phase: Suspended, reason: SuspendedBySlurm | active=1 Suspended:JobSuspended
      parallelism: 0  | ''            | phase: Running                       | active=1 sets suspend
      activeDeadlineSeconds: 60 | ''  | phase: Queued                        | active=1 FailureTarget:DeadlineExceeded sets slipway.dev/cancel
      activeDeadlineSeconds: 61 | ''  | phase: Queued                        | active=1
      activeDeadlineSeconds: 60 | ''  | phase: Succeeded                     | succeeded=1 SuccessCriteriaMet:CompletionsReached Complete:CompletionsReached
      completions: 9, parallelism: 4 | array: {indices: 0-8, maxRunning: 2} | phase: Running, array: {succeeded: 0-5} | active=3 succeeded=6 sets maxRunning
      completions: 9, completionMode: Indexed | array: {indices: 0-8, maxRunning: 1} | phase: Running, array: {succeeded: "0-4:2"} | active=1 completedIndexes=0,2,4 succeeded=3
      completions: 2, completionMode: Indexed | array: {indices: 0-8} | phase: Running, array: {succeeded: 0-4} | active=1 completedIndexes=0-1 succeeded=2 FailureTarget:Unsupported sets slipway.dev/cancel
      completions: 3, backoffLimitPerIndex: 0, maxFailedIndexes: 1 | array: {indices: 0-2} | phase: Running, array: {failed: 0-1} | active=1 failedIndexes=0-1 FailureTarget:MaxFailedIndexesExceeded sets slipway.dev/cancel
      completions: 3, backoffLimitPerIndex: 0 | array: {indices: 0-2} | phase: Failed, reason: Cancelled, array: {failed: 0-2} | FailureTarget:Cancelled Failed:Cancelled
      """)
  void theJobFollowsItsSlurmJob(
      String spec, String slurmSpec, String slurmStatus, String expected) {
    BatchJob job = job(spec, "", "");
    job.object().setStatus(new JobStatus());
    job.object().getStatus().setStartTime("2030-01-01T00:00:00Z");
    SlurmJob slurmJob = slurmJobOf(job, slurmSpec, slurmStatus);

    JobDecision decision = new JobPolicy(job, JobSite.NONE, NOW).decide(slurmJob, true);

    assertThat(summary(decision)).isEqualTo(expected);
    job.object().setStatus(decision.status());
    assertThat(new JobPolicy(job, JobSite.NONE, NOW).decide(slurmJob, true).status())
        .as("a second pass")
        .isEqualTo(decision.status());
  }

  @Test
  void theRunIdIsRecordedBeforeTheSlurmJobIsMadeAndNoSecondIsMade() {
    BatchJob job = job("", "", "");
    JobPolicy policy = new JobPolicy(job, JobSite.NONE, NOW);
    var recorded = (JobDecision.Annotate) policy.decide(null, false).write();
    job.object().getMetadata().getAnnotations().putAll(recorded.annotations());

    assertThat(
            ((JobDecision.Create) policy.decide(null, false).write()).metadata().getAnnotations())
        .containsAllEntriesOf(recorded.annotations());
    assertThat(summary(policy.decide(null, true))).isEqualTo("FailureTarget:Lost Failed:Lost");
  }

  @Test
  void aJobWaitsForTheSlurmJobOfItsPredecessorToGo() {
    SlurmJob earlier = slurmJobOf(job("", "", ""), "", "phase: Running");
    BatchJob job = job("", "", "");
    job.object().getMetadata().setUid("u2");

    JobDecision decision = new JobPolicy(job, JobSite.NONE, NOW).decide(earlier, false);

    assertThat(decision.write()).isNull();
    assertThat(decision.status().getConditions()).isEmpty();
    assertThat(decision.events()).extracting(JobEvent::reason).containsExactly("NameTaken");
  }

  @Test
  void aRestoredJobHandsItsSlurmJobTheClusterAndTheSpecOfItsRun() {
    BatchJob job = job("", "", "");
    SlurmJob first = slurmJobOf(job, "env: [{name: UID, value: u1}]", "phase: Running");
    Map<String, String> staged =
        Map.of(
            SlurmJob.STAGED,
            RunId.current(first),
            SlurmJob.STAGED_ON,
            "east",
            SlurmJob.STAGED_AS,
            "me",
            SlurmJob.STAGED_SPEC,
            SpecDigest.of(first));
    first.getMetadata().getAnnotations().putAll(staged);
    var recorded =
        (JobDecision.Annotate) new JobPolicy(job, JobSite.NONE, NOW).decide(first, true).write();
    job.object().getMetadata().setAnnotations(recorded.annotations());
    job.object().getMetadata().setUid("u2");

    SlurmJob second = Manifests.job("env: [{name: UID, value: u2}]");
    second.setMetadata(
        ((JobDecision.Create) new JobPolicy(job, JobSite.NONE, NOW).decide(null, false).write())
            .metadata());

    assertThat(RunId.current(second)).isEqualTo(RunId.current(first));
    assertThat(Commitment.of(second)).isEqualTo(new Commitment("east", "me"));
  }
}
