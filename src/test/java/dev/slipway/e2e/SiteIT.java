package dev.slipway.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmClusterStatus;
import dev.slipway.api.SlurmJobStatus;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Clusters, their rules and their accounts. */
class SiteIT {
  private static final String HELD = "{command: ['true'], sbatchArgs: [--begin=now+3600]}";

  @Test
  void aClustersStatusShowsWhatWasFound() {
    SlurmClusterStatus status = new Cluster("sandbox").shows("Connected");

    assertThat(Job.shell("sbatch --version")).endsWith(" " + status.slurmVersion());
    assertThat(status.profile()).isEqualTo("default");
    assertThat(status.runtime()).isEqualTo("Apptainer");
    assertThat(status.logins())
        .extracting(SlurmClusterStatus.LoginHealth::user)
        .containsExactly("usera", "userb");
  }

  @Test
  void aSitesRulesApplyToFieldsAndHeadersAndEachChangeIsTold() {
    try (Cluster cluster =
        Cluster.with(
            "rules",
            """
        profile: aws
        defaults: {timeLimit: 20m, cpusPerTask: 2}
        overrides: {partition: main}
        drop: [qos]
        exclude: node1
        """)) {
      Job command =
          cluster.run(
              "command",
              "{command: ['true'], partition: nowhere, constraint: fast, qos: gold, exclude: node2, setup: exit 1}");
      Job script =
          cluster.run(
              "script",
              "script: {inline: \"#!/bin/sh\\n#SBATCH -t 7 -p nowhere -C fast --qos gold -x node2\\ntrue\"}");

      for (Job job : List.of(command, script)) {
        job.succeeds();
        assertThat(job.inSlurm())
            .contains(
                "Partition=main",
                "ExcNodeList=node[1-2]",
                "CPUs/Task=2",
                "Features=(null)",
                job.equals(script) ? "TimeLimit=00:07:00" : "TimeLimit=00:20:00");
        assertThat(
                job.events("Succeeded").stream()
                    .filter(event -> event.startsWith("SiteAdjusted"))
                    .collect(joining()))
            .contains("partition", "constraint", "qos", "exclude");
      }
      assertThat(cluster.shows("Connected").profile()).isEqualTo("aws");
    }
  }

  @Test
  void eachNamespaceRunsAsItsOwnAccountAndCannotReachAnothers() {
    Job ours = Job.run("usera", "command: [id, -un]");
    String directory = ours.succeeds().directory();
    Job theirs =
        Job.named("userb").in("team-b").create("command: [sh, -c, 'id -un; ls " + directory + "']");
    Job borrower =
        Job.named("borrower").in("team-b").create("script: {path: " + ours.records() + "/batch}");

    assertThat(ours.output()).endsWith("usera");
    assertThat(theirs.fails("Error").failure().logTail()).contains("userb", "Permission denied");
    assertThat(borrower.fails("Invalid").message()).contains("cannot be read");
  }

  @Test
  void aNamespaceWithNoAccessSubmitsNothingAndDeletingOneCancelsItsJobs() {
    try (Cluster cluster = Cluster.with("access", "{}")) {
      Job job = Job.named("outsider").in(cluster.name() + "-guest");
      Sandbox.client()
          .resource(
              new NamespaceBuilder()
                  .withNewMetadata()
                  .withName(job.namespace())
                  .endMetadata()
                  .build())
          .create();
      assertThat(job.create(HELD).waitsFor("NoAccess").directory()).isNull();

      Sandbox.kubectl("label", "namespace", job.namespace(), "team=" + cluster.name()).ok();
      String id = job.reaches(Phase.Queued).jobId();

      Sandbox.client().namespaces().withName(job.namespace()).delete();
      job.vanishes();
      assertThat(Job.shell("squeue -h -t all -o %T -j " + id)).isEqualTo("CANCELLED");
    }
  }

  @Test
  void aDeadClusterSaysSoAndSlowsNoOther() {
    try (Cluster dead =
        Cluster.with("dead", "ssh: {hosts: ['login:1'], knownHosts: KNOWN_HOSTS}")) {
      Job stuck = dead.run("stuck", "command: [hostname]");

      assertThat(stuck.waitsFor("Unreachable").phase()).isEqualTo(Phase.Pending);
      assertThat(dead.shows("Unreachable").logins().get(0).ready()).isFalse();
      Job.run("alive", "command: [hostname]").succeeds();
    }
  }

  @Test
  void theLimitsHoldForALogin() {
    try (Cluster cluster =
        Cluster.with("limits", "limits: {pollSeconds: 2, maxActiveJobs: 1, submitsPerMinute: 2}")) {
      Job first = cluster.run("first", HELD);
      first.reaches(Phase.Queued);
      Job second = cluster.run("second", HELD);
      assertThat(second.waitsFor("Throttled").message()).contains("maxActiveJobs");

      first.delete();
      second.reaches(Phase.Queued);
      second.delete();

      assertThat(cluster.run("third", HELD).waitsFor("Throttled").message())
          .contains("submitsPerMinute");
    }
  }

  @Test
  void aFullStateDirectoryDelaysAJobAndLosesNothing() {
    String disk =
        Sandbox.loginAs(
                "root",
                "sh",
                "-c",
                "d=$(mktemp -d) && mount -t tmpfs -o size=200m,mode=1777 none $d && echo $d")
            .ok();
    try (Cluster cluster = Cluster.with("full", "stateDir: " + disk)) {
      cluster.run("before", HELD).reaches(Phase.Queued);
      Sandbox.login("sh", "-c", "cat /dev/zero >" + disk + "/ballast");

      Job job = cluster.run("during", HELD);
      assertThat(job.waitsFor("CommandFailed").message()).contains("No space left on device");
      Job.shell("rm " + disk + "/ballast");

      assertThat(job.reaches(Phase.Queued).jobId())
          .isEqualTo(Job.shell("squeue -h -o %i -n " + job.name()));
    } finally {
      Sandbox.loginAs("root", "umount", "-l", disk).ok();
    }
  }

  @Test
  void aNodeForWhichThereIsNoInitSaysSo() {
    String bin =
        Job.shell(
            "d=$(mktemp -d ~/arm-XXXX); echo 'echo riscv64' >$d/uname; chmod +x $d/uname; echo $d");

    SlurmJobStatus status =
        Job.run(
                "foreign",
                "{command: [hostname], sbatchArgs: ['--export=ALL,PATH="
                    + bin
                    + ":/usr/bin:/bin']}")
            .fails("Error");

    assertThat(status.message()).contains("no slipway-init for this node's architecture, riscv64");
  }

  @Test
  void aRuleThatCannotBeReadIsTheClustersFaultAndFailsNoJob() {
    try (Cluster cluster = Cluster.with("typo", "profile: amazon")) {
      assertThat(cluster.shows("ClusterMisconfigured").conditions().get(0).getMessage())
          .contains("amazon");
      assertThat(
              cluster
                  .run("patient", "command: [hostname]")
                  .waitsFor("ClusterMisconfigured")
                  .phase())
          .isEqualTo(Phase.Pending);
    }
  }
}
