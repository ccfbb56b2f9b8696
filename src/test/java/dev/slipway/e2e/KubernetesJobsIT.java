package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kubernetes' own Jobs, beside the real job and TTL controllers. */
class KubernetesJobsIT {
  private static final String LATER = "sbatchArgs: [--begin=now+7200]";

  private static String slurmState(String id) {
    return Sandbox.login("squeue", "--noheader", "--states=all", "--format=%T", "--jobs=" + id)
        .ok();
  }

  @Test
  void aPlainJobRunsOnSlurmAndTheTtlControllerRemovesIt() {
    try (KubeJob job = KubeJob.example("job.yaml", "word-count")) {
      assertThat(Sandbox.kubectl("slurm", "logs", "-f", "job/word-count").ok())
          .contains("word-count: 9 words");
      Sandbox.kubectl("wait", "--for=condition=Complete", "--timeout=3m", "job/word-count").ok();

      assertThat(Sandbox.kubectl("get", "job", "word-count").ok()).containsPattern("Complete +1/1");
      assertThat(job.slurmJob().inSlurm()).contains("CPUs/Task=2", "MinMemoryNode=954M");
      assertThat(Sandbox.kubectl("slurm", "ls", "job.batch/word-count:logs").ok())
          .contains("attempt-0");
      assertThat(job.resource().require().getMetadata().getAnnotations())
          .containsEntry(
              SlurmJob.RUN_ID, job.slurmJob().resource().require().annotation(SlurmJob.RUN_ID));
      assertThat(
              Sandbox.client()
                  .pods()
                  .inNamespace("default")
                  .withLabel("job-name", "word-count")
                  .list()
                  .getItems())
          .isEmpty();

      job.patch("{\"spec\": {\"ttlSecondsAfterFinished\": 0}}");
      new Job("default", "word-count").vanishes();
    }
  }

  @Test
  void anIndexedJobRunsOnPastItsFailingIndex() {
    try (KubeJob job = KubeJob.example("indexed-job.yaml", "shards")) {
      assertThat(job.reaches(status -> Objects.equals(status.getReady(), 4)).getActive())
          .isEqualTo(4);
      assertThat(job.slurmJob().inSlurm()).contains("ArrayTaskThrottle=4");
      job.fails("FailedIndexes");

      assertThat(job.resource().require().getStatus())
          .extracting("succeeded", "failed", "completedIndexes", "failedIndexes")
          .containsExactly(19, 2, "0-12,14-19", "13");
      assertThat(job.slurmJob().logs().lines().filter(line -> line.startsWith("shard ")))
          .hasSize(21)
          .contains("shard 19");
    }
  }

  @Test
  void aTwoNodePyTorchJobGetsItsNodesFromTheAnnotation() {
    try (KubeJob job = KubeJob.example("pytorch-job.yaml", "pytorch")) {
      job.completes();
      assertThat(job.slurmJob().logs()).contains("rank 0 of 2: sum 3", "rank 1 of 2: sum 3");
    }
  }

  @Test
  void theBackoffLimitCountsFailuresOverAllElements() {
    try (KubeJob job =
        KubeJob.named("backoff")
            .create(
                "completions: 3, parallelism: 3, backoffLimit: 2",
                "",
                "test -n \"$SLURM_RESTART_COUNT\" && sleep 600")) {
      job.fails("BackoffLimitExceeded");

      assertThat(job.resource().require().getStatus().getFailed()).isEqualTo(3);
      job.slurmJob().fails("Cancelled");
    }
  }

  @Test
  void aFailuresCauseIsAnEventOfTheJob() {
    try (KubeJob job = KubeJob.named("cause").create("backoffLimit: 0", "", "exit 7")) {
      job.fails("BackoffLimitExceeded");
      assertThat(job.events("BackoffLimitExceeded"))
          .anyMatch(event -> event.contains("exited with code 7"));
    }
  }

  @Test
  void aQueuedJobIsReadyShowsSlurmsReasonAndMeetsItsDeadlineThere() {
    try (KubeJob job =
        KubeJob.named("deadline").create("activeDeadlineSeconds: 7000", LATER, "true")) {
      job.reaches(status -> Objects.equals(status.getReady(), 1));
      job.events("BeginTime");

      job.patch("{\"spec\": {\"activeDeadlineSeconds\": 10}}");

      job.fails("DeadlineExceeded");
      assertThat(slurmState(job.slurmJob().status().jobId())).isEqualTo("CANCELLED");
    }
  }

  @Test
  void suspendingAndDeletingStopItInSlurm() {
    String id;
    try (KubeJob job =
        KubeJob.named("suspend").create("suspend: true", "", "echo begun; exec sleep 600")) {
      job.reaches(status -> KubeJob.condition(status, "Suspended").isPresent());
      assertThat(new Job("default", job.name()).resource().get()).isNull();

      job.patch("{\"spec\": {\"suspend\": false}}");
      job.slurmJob().prints("begun", 1);
      id = job.slurmJob().status().jobId();
      job.patch("{\"spec\": {\"suspend\": true}}");
      JobStatus stopped =
          job.reaches(
              status ->
                  status.getActive() == null && KubeJob.condition(status, "Suspended").isPresent());

      assertThat(stopped.getStartTime()).isNull();
      assertThat(job.slurmJob().status().phase()).isEqualTo(Phase.Suspended);

      job.patch("{\"spec\": {\"suspend\": false}}");
      job.slurmJob().prints("begun", 2);
      assertThat(job.reaches(status -> status.getStartTime() != null).getFailed()).isNull();
    }
    Job.until(
        "job " + id + " has ended",
        () -> slurmState(id),
        state -> !state.matches("RUNNING|PENDING|COMPLETING"));
  }

  @Test
  void aJobWhoseSlurmJobIsDeletedFailsAndGetsNoOther() {
    try (KubeJob job = KubeJob.named("lost").create("backoffLimit: 3", LATER, "true")) {
      job.reaches(status -> Objects.equals(status.getReady(), 1));
      job.slurmJob().delete();

      job.fails("Lost");
      assertThat(new Job("default", job.name()).resource().get()).isNull();
    }
  }

  /** As after a crash between the creation of a Job's SlurmJob and the record of it. */
  @Test
  void aSlurmJobThatIsMadeAgainFromTheSameSeedDoesNotRunAgain() {
    Job job = Job.named("seed");
    String manifest =
        job.manifest("command: [sh, -c, 'echo ran >>~/" + job.name() + "']")
            .replace("metadata: {", "metadata: {annotations: {slipway.dev/run-seed: one}, ");
    Sandbox.apply(manifest).ok();
    job.succeeds();
    job.delete();

    Sandbox.apply(manifest).ok();

    job.succeeds();
    assertThat(Job.shell("cat " + job.name())).isEqualTo("ran");
    job.delete();
  }

  @Test
  void anotherOwnersSlurmJobIsLeftAsItIs() {
    Job theirs = Job.run("taken", "command: [id]\nsuspend: true");
    theirs.reaches(Phase.Suspended);
    String version = theirs.resource().require().getMetadata().getResourceVersion();
    try (KubeJob job = new KubeJob(theirs.name()).create("backoffLimit: 0", "", "true")) {
      job.fails("NameTaken");

      assertThat(Sandbox.kubectl("slurm", "cancel", "job/" + job.name()).stderr())
          .contains("NameTaken");
      assertThat(theirs.resource().require().getMetadata().getResourceVersion()).isEqualTo(version);
      theirs.delete();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      parallelism: 2  | ''              | spec.parallelism
      suspend: true   | array: {}       | may not set array
      backoffLimit: 1 | partiton: short | unknown field "spec.partiton"
      backoffLimit: 1 | nodes: two      | spec.nodes
      backoffLimit: 1 | sbatchArgs: [--wait] | --wait is not allowed
      """)
  void whatCannotBeKeptFailsTheJobByName(String fields, String annotation, String message) {
    try (KubeJob job = KubeJob.named("unsupported").create(fields, annotation, "true")) {
      assertThat(job.fails("Unsupported")).contains(message);
    }
  }

  @Test
  void aJobOfAnotherControllerIsNeverWrittenTo() {
    KubeJob other = KubeJob.named("other");
    Sandbox.apply(
            """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: %s}
            spec: {managedBy: example.org/other, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
            """
                .formatted(other.name()))
        .ok();
    String version = other.resource().require().getMetadata().getResourceVersion();
    try (other;
        KubeJob later = KubeJob.named("later").create("completions: 0", "", "true")) {
      later.completes();

      assertThat(Sandbox.kubectl("slurm", "status", "job/" + other.name()).stderr())
          .contains("does not run on Slurm");
      assertThat(other.resource().require().getMetadata().getResourceVersion()).isEqualTo(version);
    }
  }

  @Test
  void aSecretReachesAVariableThatRefersToItAndNoObject() {
    KubeJob job = KubeJob.named("secret");
    String manifest =
        """
        {apiVersion: v1, kind: Secret, metadata: {name: %1$s}, stringData: {TOKEN: hush-hush}}
        ---
        apiVersion: batch/v1
        kind: Job
        metadata: {name: %1$s}
        spec:
          managedBy: slipway.dev/operator
          template:
            spec:
              restartPolicy: Never
              volumes: [{name: out, hostPath: {path: /home/usera/%1$s, type: DirectoryOrCreate}}]
              containers:
                - name: main
                  image: %2$s
                  command: [sh, -c, 'echo "$URL" >url']
                  workingDir: /out
                  envFrom: [{secretRef: {name: %1$s}}]
                  env: [{name: URL, value: "db://$(TOKEN)@$(LATER)/$$(TOKEN)"}, {name: LATER, value: x}]
                  volumeMounts: [{name: out, mountPath: /out}]
        """
            .formatted(job.name(), Sandbox.image());
    Sandbox.apply(manifest).ok();
    try (job) {
      job.completes();

      assertThat(Job.shell("cat " + job.name() + "/url"))
          .isEqualTo("db://hush-hush@$(LATER)/$(TOKEN)");
      assertThat(Sandbox.kubectl("get", "slurmjob", job.name(), "-o", "yaml").ok())
          .doesNotContain("hush-hush");
    }
  }
}
