package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.JobDirectory;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SecretIT {
  @Test
  void theExampleGetsItsVariablesFilesAndSetup() {
    Job job = Job.example("secrets.yaml", "with-inputs");

    job.succeeds();

    assertThat(job.output())
        .containsPattern("3 epochs on /\\S+/data, a token of 16 characters, rate = 0.01");
  }

  @Test
  void setupExtendsTheImagesPathAndSeesTheJobsVariables() {
    Job job =
        Job.run(
            "setup",
            """
        image: %s
        env: [{name: TOOL, value: hammer}, {name: HOME, value: /nowhere}]
        setup: export PATH=/opt/$TOOL:$PATH; dir=clobbered key=clobbered; cd /
        command: [sh, -c, 'echo $PATH $HOME']
        """
                .formatted(Sandbox.image()));

    job.succeeds();

    assertThat(job.output()).containsPattern("\n/opt/hammer:\\S*/bin /nowhere$");
  }

  @Test
  void aSecretIsWaitedForReachesTheWorkloadAndShowsNowhereElse() {
    String value = "hush" + UUID.randomUUID();
    Job job =
        Job.run(
            "secret",
            """
        image: %s
        envFrom: [{prefix: API_, secretRef: {name: NAME}}, {configMapRef: {name: absent, optional: true}}]
        files: [{secret: NAME, path: token}]
        setup: export DERIVED=$API_KEY
        command: [sh, -c, 'echo ready; until [ -e go ]; do sleep 0.1; done; echo "$API_KEY $DERIVED $(cat $SLIPWAY_FILES/token/KEY)"; exit 1']
        """
                .formatted(Sandbox.image())
                .replace("NAME", "s" + value.hashCode() + "x"));
    String secret = "s" + value.hashCode() + "x";
    assertThat(job.waitsFor("WaitingForInput").message()).contains("Secret \"" + secret + "\"");

    Sandbox.client()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(secret)
                .endMetadata()
                .addToStringData("KEY", value)
                .build())
        .create();
    job.prints("ready", 1);
    SlurmJobStatus running = job.reaches(Phase.Running);
    String secrets = JobDirectory.at(running.directory()).secrets();
    assertThat(Job.shell("find " + secrets + " -perm /077")).isEmpty();
    String everywhere =
        String.join(
            "\n",
            Sandbox.onNode(running.nodeList(), "root", "sh", "-c", "cat /proc/[0-9]*/cmdline; true")
                .ok(),
            Sandbox.loginAs("root", "sh", "-c", "cat /proc/[0-9]*/cmdline; true").ok(),
            job.inSlurm(),
            Job.shell(
                "scontrol write batch_script %s -; find %s -type f -exec cat {} +"
                    .formatted(running.jobId(), job.records())),
            Job.shell(
                "touch %s/go; sacct -P -o ALL -j %2$s; sacct -B -j %2$s; sacct --env-vars -j %2$s"
                    .formatted(running.directory(), running.jobId())),
            job.fails("Error").toString(),
            job.events("Error").toString(),
            Sandbox.logs("operator"));

    assertThat(job.output()).endsWith(value + " " + value + " " + value);
    assertThat(job.status().failure().logTail()).endsWith("*** *** ***");
    assertThat(everywhere).contains("slipway-init", "SubmitLine").doesNotContain(value);
    assertThat(Sandbox.login("test", "-e", secrets).exitCode()).isOne();
  }

  @Test
  void theSecretsOfAJobThatNeverRanAreRemovedToo() {
    Job job =
        Job.run("unrun", "{command: [hostname], partition: nowhere, env: [{name: A, value: b}]}");

    assertThat(
            Sandbox.login(
                    "test", "-e", JobDirectory.at(job.fails("Rejected").directory()).secrets())
                .exitCode())
        .isOne();
  }
}
