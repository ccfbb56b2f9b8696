package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJobStatus;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The nightly example, under the real cronjob controller. */
class CronJobIT {
  private final String name = Job.unique("nightly");

  @AfterEach
  void deleteCronJob() {
    cronJob().delete();
  }

  @Test
  void itRunsOnSlurmAndKeepsItsHistoryShort() throws IOException {
    Sandbox.apply(example()).ok();
    makeDue();
    KubeJob first = onlyRun();
    Job inSlurm = first.slurmJob();

    first.completes();
    assertThat(inSlurm.logs()).contains("report from short");
    Job.until(
        "the run is history",
        () -> cronJob().require().getStatus(),
        status -> status.getLastSuccessfulTime() != null && status.getActive().isEmpty());

    patch("{\"spec\": {\"successfulJobsHistoryLimit\": 0}}");
    inSlurm.vanishes();
  }

  @Test
  void aRunInSlurmsQueueHoldsBackTheNextOrIsReplacedByIt() throws IOException {
    Sandbox.apply(example().replace("timeLimit: 30m", "sbatchArgs: [--begin=now+7200]")).ok();
    makeDue();
    KubeJob first = onlyRun();
    Job inSlurm = first.slurmJob();
    SlurmJobStatus queued = inSlurm.waitsFor("BeginTime");

    patch("{\"spec\": {\"schedule\": \"0 3 * * *\"}}");
    makeDue();
    Job.events(cronJob().require(), "JobAlreadyActive");
    assertThat(runs()).containsExactly(first);

    patch("{\"spec\": {\"concurrencyPolicy\": \"Replace\"}}");
    inSlurm.vanishes();
    assertThat(Job.shell("squeue -h --states=all -o %T -j " + queued.jobId()))
        .isEqualTo("CANCELLED");
    assertThat(onlyRun().slurmJob().waitsFor("BeginTime").jobId()).isNotEqualTo(queued.jobId());
  }

  private String example() throws IOException {
    return Files.readString(Path.of("examples/cronjob.yaml"))
        .replace("name: nightly", "name: " + name);
  }

  /** A last run that lies days back makes tonight's due at once, so no test waits for a clock. */
  private void makeDue() {
    String status =
        "{\"status\": {\"lastScheduleTime\": \"%s\"}}"
            .formatted(Instant.now().minus(Duration.ofDays(2)).truncatedTo(ChronoUnit.SECONDS));
    Sandbox.kubectl("patch", "cronjob", name, "--subresource=status", "-p", status).ok();
  }

  private void patch(String json) {
    Sandbox.kubectl("patch", "cronjob", name, "-p", json).ok();
  }

  private KubeJob onlyRun() {
    return Job.until(name + " has one run", this::runs, runs -> runs.size() == 1).get(0);
  }

  private List<KubeJob> runs() {
    CronJob cron = cronJob().require();
    return Sandbox.client().batch().v1().jobs().inNamespace("default").list().getItems().stream()
        .filter(job -> job.hasOwnerReferenceFor(cron))
        .map(job -> new KubeJob(job.getMetadata().getName()))
        .toList();
  }

  private Resource<CronJob> cronJob() {
    return Sandbox.client().batch().v1().cronjobs().inNamespace("default").withName(name);
  }
}
