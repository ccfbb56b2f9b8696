package dev.slipway.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.JobDirectory;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one job or tenant does stays its own affair, and leaves nothing behind. */
class TenantsIT {
  private static final String LATER = "sbatchArgs: [--begin=now+3600]\n";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aQueuedArrayWithStepsOrScatteredIndicesIsHeldAndCancelled(boolean steps) {
    String indices =
        steps
            ? "0-600:2"
            : new Random(3)
                .ints(0, 1000)
                .distinct()
                .limit(300)
                .mapToObj(Integer::toString)
                .collect(joining(","));
    Job job =
        Job.run("scattered", LATER + "command: ['true']\narray: {indices: '" + indices + "'}");
    String inSlurm = "squeue -h -t all -o '%T %r' -j " + job.reaches(Phase.Queued).jobId();

    job.suspend(true);
    job.reaches(Phase.Suspended);
    assertThat(Job.shell(inSlurm)).isEqualTo("PENDING JobHeldUser");

    job.delete();
    assertThat(Job.shell(inSlurm)).startsWith("CANCELLED").hasLineCount(1);
  }

  @Test
  void aWorkloadThatDamagesItsRecordsIsStoppedAndToldWhy() {
    Job job =
        Job.run(
            "vandal",
            """
            env: [{name: A, value: b}]
            command: [bash, -c, 'cd "${PWD/jobs/records}"; truncate -s 250M attempts/job.0/tail; rm start; mkfifo start; touch "${PWD/records/spool}"; sleep 600']
            """);

    SlurmJobStatus status = job.fails("RecordDamaged");

    assertThat(status.message()).contains("record \"start\"");
    Job.until("an empty queue", () -> Job.shell("squeue -h -n " + job.name()), String::isEmpty);
    assertThat(
            Sandbox.login("test", "-e", JobDirectory.at(status.directory()).secrets()).exitCode())
        .isOne();
    job.delete();
  }

  @Test
  void withoutItsClusterACancelIsPendingAndWhatLostItsObjectIsTidiedLater() {
    try (Cluster cluster = Cluster.with("away", "stateDir: $HOME/NAMESPACE")) {
      Job finished = cluster.run("finished", "command: ['true']");
      Job queued = cluster.run("queued", LATER + "command: ['true']");
      Job array =
          cluster.run(
              "array",
              """
              env: [{name: A, value: b}]
              array: {indices: 0-1}
              command: [sh, -c, 'echo ready; until [ -e end ]; do sleep 0.2; done; echo $A >>ran']
              """);
      finished.succeeds();
      queued.reaches(Phase.Queued);
      array.prints("ready", 1);
      String records = finished.records();
      JobDirectory run = JobDirectory.at(array.status().directory());
      Resource<SlurmCluster> resource =
          Sandbox.client().resources(SlurmCluster.class).withName(cluster.name());
      SlurmCluster backup = resource.require();

      resource.delete();
      queued.reaches(
          status ->
              status.conditions().stream().anyMatch(one -> one.getReason().equals("NoAccess")));
      assertThat(Plugin.slurm("cancel", "-n", cluster.name(), queued.name()).ok())
          .contains("pending", "no SlurmCluster of that name");
      finished.delete();
      array.resource().delete();
      array.patch("{\"metadata\": {\"finalizers\": null}}");
      backup.getMetadata().setResourceVersion(null);
      Sandbox.client().resource(backup).create();

      queued.fails("Cancelled");
      Job.until(
          "retention begins", () -> Job.shell("ls " + records), left -> left.contains("orphaned"));
      assertThat(Job.shell("ls " + run.secrets() + "; touch " + run.path() + "/end"))
          .contains("env");
      Job.until(
          "no secrets",
          () ->
              Job.shell("cd " + run.stateDir() + "; find secrets spool -name '" + run.key() + "'"),
          String::isEmpty);
      assertThat(Job.shell("cat " + run.path() + "/ran")).isEqualTo("b\nb");
    }
  }

  @Test
  void aStatusOrAnEventThatIsRefusedIsLogged() {
    String name = Job.unique("refusing");
    String policy =
        """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: NAME}
        spec:
          matchConstraints:
            resourceRules:
              - {apiGroups: ["", slipway.dev], apiVersions: ["*"], operations: ["*"], resources: [events, slurmclusters/status]}
          validations: [{expression: "!object.metadata.name.startsWith('NAME')"}]
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: NAME}
        spec: {policyName: NAME, validationActions: [Deny]}
        """
            .replace("NAME", name);
    String event =
        "---\n{apiVersion: v1, kind: Event, metadata: {name: "
            + name
            + "}, involvedObject: {namespace: default}}";
    Sandbox.apply(policy).ok();
    Job.until(
        "the policy",
        () -> Sandbox.kubectlWithInput(event, "create", "--dry-run=server", "-f", "-").stderr(),
        said -> said.contains("denied"));

    try (Cluster cluster = Cluster.with(name, "{}")) {
      cluster.run(name, "{command: ['true'], partition: nowhere}").fails("Rejected");

      for (String what :
          List.of("An Event was not posted: ", "The status of SlurmCluster " + name)) {
        Job.until(
            what,
            () ->
                Sandbox.logs("operator")
                    .lines()
                    .anyMatch(line -> line.contains(what) && line.contains(name)),
            found -> found);
      }
    } finally {
      Sandbox.kubectlWithInput(policy, "delete", "-f", "-").ok();
    }
  }
}
