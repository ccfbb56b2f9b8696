package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a Kubernetes Job does too. */
@SlurmSensitive
class SuspendIT {
  @Test
  void aSuspendedJobStaysOutOfSlurmUntilResumedAndGoesWhenItsTimeIsUp() {
    Job job = Job.example("suspend.yaml", "on-hold");
    assertThat(job.reaches(Phase.Suspended).jobId()).isNull();

    job.suspend(false);
    job.succeeds();

    job.patch("{\"spec\": {\"ttlSecondsAfterFinished\": 1}}");
    job.vanishes();
  }

  @Test
  void aQueuedJobIsHeldAndExplainsItself() {
    Job job = Job.run("queued", "{command: ['true'], sbatchArgs: [--begin=now+3600]}");
    SlurmJobStatus queued = job.waitsFor("BeginTime");
    assertThat(queued.message()).contains("earliest start time", "Slurm: BeginTime");
    assertThat(Instant.parse(queued.expectedStartTime())).isAfter(Instant.now().plusSeconds(3000));

    job.suspend(true);
    job.reaches(Phase.Suspended);
    assertThat(job.inSlurm()).contains("Priority=0");

    job.suspend(false);
    job.waitsFor("BeginTime");
    Job.shell("scontrol hold " + queued.jobId());
    assertThat(job.waitsFor("JobHeldUser").phase()).isEqualTo(Phase.Queued);
    Job.shell(
        "scontrol update StartTime=now JobId="
            + queued.jobId()
            + "; scontrol release "
            + queued.jobId());
    job.succeeds();
  }

  @Test
  void aRunningJobIsCheckpointedFreesItsNodesAndContinues() {
    Job job =
        Job.run("running", RestartIT.CHECKPOINTING.formatted(Sandbox.image()) + "checkpoint: {}");
    job.prints("ready", 2);

    job.suspend(true);
    String id = job.reaches(Phase.Suspended).jobId();
    Job.until("held", () -> Job.shell("squeue -h -o %T,%Q,%N -j " + id), "PENDING,0,"::equals);

    job.suspend(false);
    assertThat(job.succeeds().jobId()).isEqualTo(id);
    assertThat(job.logs().lines().filter(line -> !line.startsWith("slipway-init")))
        .containsExactly("ready", "got USR2", "ready", "got USR2", "resumed", "resumed");
  }

  @Test
  void aRunningArrayAndAScriptAreSuspendedToo() {
    String once =
        "test -e once$SLURM_ARRAY_TASK_ID && exit; touch once$SLURM_ARRAY_TASK_ID; test \"$SLURM_ARRAY_TASK_ID\" = 2 || { echo ready; sleep 600; }";
    Job array =
        Job.run(
            "array", "{array: {indices: 0-2, maxRunning: 2}, command: [sh, -c, '" + once + "']}");
    Job script = Job.run("script", "script:\n  inline: |\n    #!/bin/sh\n    " + once);
    array.prints("ready", 2);
    Job.until(
        "ready",
        () -> script.status().outputPath() == null ? "" : script.output(),
        "ready"::equals);

    List.of(array, script).forEach(job -> job.suspend(true));
    assertThat(array.reaches(Phase.Suspended).array().running()).isNull();
    script.reaches(Phase.Suspended);

    List.of(array, script).forEach(job -> job.suspend(false));
    assertThat(array.succeeds().array().succeeded()).isEqualTo("0-2");
    assertThat(script.succeeds().restarts()).isEqualTo(1);
  }

  @Test
  void aJobThatIsManagedElsewhereIsLeftWhollyAlone() {
    Job foreign = Job.run("foreign", "{command: [hostname], managedBy: example.org/other}");

    Job.run("ours", "{command: [hostname], managedBy: slipway.dev/operator}").succeeds();

    SlurmJob untouched = foreign.resource().get();
    assertThat(untouched.status()).isEqualTo(SlurmJobStatus.NONE);
    assertThat(untouched.getFinalizers()).isEmpty();
    foreign.delete();
  }

  @Test
  void deletingItsOwnerCancelsAJob() {
    Job job = Job.run("owned", "command: [sleep, '600']");
    ConfigMap owner =
        Sandbox.client()
            .resource(
                new ConfigMapBuilder()
                    .withNewMetadata()
                    .withNamespace("default")
                    .withName(job.name())
                    .endMetadata()
                    .build())
            .create();
    job.patch(
        "{\"metadata\": {\"ownerReferences\": [{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"name\": \"%s\", \"uid\": \"%s\"}]}}"
            .formatted(job.name(), owner.getMetadata().getUid()));
    String id = job.reaches(Phase.Running).jobId();

    Sandbox.client().resource(owner).delete();

    job.vanishes();
    Job.until("cancelled", () -> Job.shell("squeue -h -t all -o %T -j " + id), "CANCELLED"::equals);
  }
}
