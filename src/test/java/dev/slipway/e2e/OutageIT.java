package dev.slipway.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What becomes of jobs when a part of the site goes away. */
@Disruptive
@Execution(ExecutionMode.SAME_THREAD)
class OutageIT {
  private static final String UNTIL_TOLD =
      "command: [sh, -c, 'echo ready; echo ran >>runs; until [ -e end ]; do sleep 0.2; done; exit 9']";

  private static boolean unreachable(SlurmJobStatus status) {
    return status.conditions().stream()
        .anyMatch(c -> c.getType().equals("Reachable") && c.getStatus().equals("False"));
  }

  private static void without(String part, Runnable meanwhile) {
    Sandbox.stop(part);
    try {
      meanwhile.run();
    } finally {
      Sandbox.start(part);
    }
  }

  @Test
  void withoutTheControllerJobsWaitAndTheOperatorStaysReady() {
    Job running = Job.run("running", UNTIL_TOLD);
    running.prints("ready", 1);
    Job checked =
        Job.run(
            "checked",
            "{nodeCheck: {command: ['true']}, setup: 'until test -e go; do sleep 0.1; done', command: ['true']}");
    String directory = checked.reaches(Phase.Running).directory();
    Job fresh = Job.named("fresh");

    without(
        "slurmctld",
        () -> {
          Job.shell("touch " + directory + "/go");
          assertThat(fresh.create("command: ['true']").waitsFor("SubmitDeferred").message())
              .contains("Unable to contact slurm controller");
          assertThat(running.reaches(OutageIT::unreachable).phase()).isEqualTo(Phase.Running);
          assertThat(
                  Sandbox.run("busybox", "wget", "-qO-", "http://127.0.0.1:8080/q/health/ready")
                      .ok())
              .contains("UP");
          Job.shell("touch " + running.status().directory() + "/end");
          assertThat(running.fails("Error").exitCode()).isEqualTo(9);
        });

    assertThat(checked.succeeds().restarts()).isZero();
    assertThat(fresh.succeeds().jobId())
        .isEqualTo(Job.shell("squeue -h -t all -o %i -n " + fresh.name()));
  }

  @Test
  void aJobDeletedWhileTheLoginIsAwaySaysSoAndIsCancelledWhenItIsBack() {
    Job deleted = Job.run("deleted", UNTIL_TOLD);
    Job abandoned = Job.run("abandoned", UNTIL_TOLD);
    String id = deleted.reaches(Phase.Running).jobId();
    String abandonedId = abandoned.reaches(Phase.Running).jobId();

    without(
        "sshd",
        () -> {
          deleted.resource().delete();
          abandoned.resource().delete();
          assertThat(
                  deleted
                      .reaches(status -> status.reason().equals("Deleting") && unreachable(status))
                      .message())
              .contains("unreachable", "remove the finalizer");
          abandoned.patch("{\"metadata\": {\"finalizers\": null}}");
          abandoned.vanishes();
        });

    deleted.vanishes();
    Job.until("cancelled", () -> Job.shell("squeue -h -t all -o %T -j " + id), "CANCELLED"::equals);
    assertThat(Job.shell("squeue -h -o %T -j " + abandonedId + "; scancel " + abandonedId))
        .isEqualTo("RUNNING");
  }

  @Test
  void jobsGoOnWithoutKubernetesAndAreFoundAgainEvenFromABackup() {
    Job restarting =
        Job.run(
            "restarting",
            "{restart: {when: [Error]}, command: [sh, -c, 'echo ready; until [ -e end ]; do sleep 0.2; done; ! mkdir once']}");
    Job dependent =
        Job.run("dependent", "{dependsOn: [{name: " + restarting.name() + "}], command: ['true']}");
    Job restored = Job.run("restored", UNTIL_TOLD);
    Job purged = Job.run("purged", UNTIL_TOLD);
    Stream.of(restarting, restored, purged).forEach(job -> job.prints("ready", 1));
    String dependentId = dependent.reaches(Phase.Queued).jobId();
    SlurmJobStatus before = restored.status();

    without(
        "operator",
        () -> {
          String backup = Sandbox.kubectl("get", "sj", restored.name(), "-o", "yaml").ok();
          restored.patch("{\"metadata\": {\"finalizers\": null}}");
          restored.delete();
          Sandbox.kubectlWithInput(backup, "create", "-f", "-").ok();
          assertThat(restored.status().jobId()).isNull();
          Job.shell(
              "rm -r "
                  + purged.records()
                  + " "
                  + purged.status().directory()
                  + "; touch "
                  + restarting.status().directory()
                  + "/end");
          Job.until(
              "the dependent has run",
              () -> Job.shell("squeue -h -t all -o %T -j " + dependentId),
              "COMPLETED"::equals);
        });

    assertThat(restarting.succeeds().restarts()).isOne();
    dependent.succeeds();
    assertThat(restored.reaches(Phase.Running).jobId()).isEqualTo(before.jobId());
    assertThat(Job.shell("cd " + before.directory() + "; touch end; cat runs")).isEqualTo("ran");
    assertThat(restored.fails("Error").exitCode()).isEqualTo(9);
    Job.shell("scancel " + purged.status().jobId());
    assertThat(purged.fails("Cancelled").jobId())
        .isEqualTo(Job.shell("squeue -h -t all -o %i -n " + purged.name()));
  }

  @Test
  void aRefusedLoginIsNotTriedAgainByARestartButIsByDoctor() {
    String keys = "/home/userb/.ssh/authorized_keys";
    Sandbox.loginAs("userb", "mv", keys, keys + ".away").ok();
    try (Cluster cluster =
        Cluster.with(
            "refused",
            "access: [{namespaces: [NAMESPACE], user: userb, secretName: userb-login}]")) {
      Job job = cluster.run("patient", "command: ['true']");
      cluster.shows("LoginRefused");
      Sandbox.loginAs("userb", "mv", keys + ".away", keys).ok();

      without("operator", () -> {});
      Job.run("meanwhile", "command: ['true']").succeeds();
      assertThat(cluster.run("later", "command: ['true']").waitsFor("LoginRefused").message())
          .contains("refused the key");

      Plugin.slurm("doctor", "-n", cluster.name()).ok();
      job.succeeds();
      assertThat(cluster.shows("Connected").conditions()).hasSize(1);
    } finally {
      Sandbox.loginAs("userb", "mv", keys + ".away", keys);
    }
  }

  private static void editControllerState(String script) {
    without(
        "slurmctld", () -> Sandbox.loginAs("root", "sh", "-ec", "cd /run/site; " + script).ok());
  }

  @Test
  void aControllerThatForgetsItStartedJobsDoesNotGetThemRunAgain() {
    String later = "sbatchArgs: [--begin=now+3600]\n";
    Job command = Job.run("command", later + "command: [sh, -c, 'echo ran >>runs; exit 9']");
    Job script = Job.run("script", later + "script: {inline: \"#!/bin/sh\\necho ran >>runs\"}");
    Job unfinished = Job.run("unfinished", later + UNTIL_TOLD);
    List<Job> jobs = List.of(command, script, unfinished);
    String ids = jobs.stream().map(job -> job.reaches(Phase.Queued).jobId()).collect(joining(","));
    editControllerState("cp -a slurmctld slurmctld.before");
    Job.shell("scontrol update StartTime=now JobId=" + ids);
    command.fails("Error");
    script.succeeds();
    unfinished.prints("ready", 1);
    Job.until(
        "two have left", () -> Job.shell("squeue -h -o %j -j " + ids), unfinished.name()::equals);

    editControllerState("rm -r slurmctld; mv slurmctld.before slurmctld");
    Job.until(
        "the third is killed",
        () ->
            Sandbox.login("pgrep", "-f", "^slurmstepd: ." + unfinished.status().jobId() + "[.]")
                .stdout(),
        String::isEmpty);
    // A node refuses to start a job in the second in which it has killed it.
    Job.shell("scontrol update StartTime=now+2 JobId=" + ids);

    Job.until(
        "both again",
        () ->
            Job.shell("squeue -h -t all -S i -o %T -n " + command.name() + "," + script.name())
                .lines()
                .sorted()
                .toList(),
        List.of("COMPLETED", "FAILED")::equals);
    unfinished.fails("NodeFailure");
    Job.until("an empty queue", () -> Job.shell("squeue -h -j " + ids), String::isEmpty);
    assertThat(jobs)
        .allSatisfy(
            job ->
                assertThat(Job.shell("cat " + job.status().directory() + "/runs"))
                    .isEqualTo("ran"));
  }

  /** Restarts the controller with an empty queue and these lines added to its configuration. */
  private static void reconfigure(String lines) {
    editControllerState(
        """
        rm slurmctld/job_state*; cd /etc/slurm; cp -n slurm.conf original.conf
        { cat original.conf; echo '%s'; } >slurm.conf
        """
            .formatted(lines));
  }

  @Test
  void withNoAccountingAJobsOwnRecordOutlivesSlurmsMemoryAndAReusedIdIsAStrangers() {
    Job ended = Job.run("ended", UNTIL_TOLD);
    ended.prints("ready", 1);
    Job forgotten = Job.run("forgotten", "{command: ['true'], sbatchArgs: [--begin=now+3600]}");
    String firstId = forgotten.reaches(Phase.Queued).jobId();
    Job deleted = Job.run("deleted", "{command: ['true'], sbatchArgs: [--begin=now+3600]}");
    String ids = firstId + "\n" + deleted.reaches(Phase.Queued).jobId();

    try {
      without(
          "operator",
          () -> {
            Job.shell("touch " + ended.status().directory() + "/end");
            Job.until("the end", () -> Job.shell("squeue -h -n " + ended.name()), String::isEmpty);
            reconfigure(
                "AccountingStorageType=accounting_storage/none\nAccountingStorageTRES=cpu\nAccountingStoreFlags=job_comment\nFirstJobId="
                    + firstId);
            assertThat(Job.shell("for i in 1 2; do sbatch --parsable --hold --wrap true; done"))
                .isEqualTo(ids);
            deleted.resource().delete();
          });

      assertThat(ended.fails("Error").exitCode()).isEqualTo(9);
      forgotten.fails("Lost");
      deleted.vanishes();
      assertThat(Job.shell("squeue -h -S i -o %i -t PD")).isEqualTo(ids);
    } finally {
      reconfigure("FirstJobId=" + (Long.parseLong(firstId) + 10));
    }
  }

  @Test
  void theTrainingExampleFinishesByResumingAfterItsNodeIsKilledAndItsTimeRunsOut()
      throws IOException {
    String example = Files.readString(Path.of("examples/checkpoint.yaml"));
    Job training =
        Job.run(
            "training",
            example.substring(example.indexOf("\nspec:\n") + 7).replaceAll("(?m)^  ", "")
                + "\nenv: [{name: STEPS, value: '60'}]\nexclude: node1");
    training.prints("starting from step 0", 2);
    String node =
        Job.shell("scontrol show hostnames '" + training.status().nodeList() + "' | head -1");
    Job plain = Job.run("plain", "sbatchArgs: [-w, " + node + "]\n" + UNTIL_TOLD);
    Job straddling = Job.run("straddling", "sbatchArgs: [-w, 'node1," + node + "']\n" + UNTIL_TOLD);
    plain.prints("ready", 1);
    straddling.prints("ready", 2);
    Job.until(
        "a checkpoint",
        () -> Sandbox.login("cat", training.status().directory() + "/checkpoint").stdout(),
        step -> !step.isEmpty());

    Sandbox.kill(node);
    try {
      plain.fails("NodeFailure");
      straddling.fails("NodeFailure");
    } finally {
      Sandbox.start(node);
    }

    assertThat(training.succeeds().restarts()).isGreaterThanOrEqualTo(2);
    assertThat(training.logs()).contains("saved step", "trained to step 60");
    assertThat(training.logs().lines().filter(line -> line.startsWith("starting from step 0")))
        .hasSize(2);
    assertThat(
            Job.shell(
                "squeue -h -n "
                    + plain.name()
                    + ","
                    + straddling.name()
                    + "; cat "
                    + plain.status().directory()
                    + "/runs"))
        .isEqualTo("ran");
  }

  /** In the grace time only the tasks are signalled, so the job has to ask Slurm why. */
  @Test
  void aTrainerThatSavesInItsGraceTimeIsPreemptedThoughSqueueFailsAtFirst() {
    String bin = Job.shell("mktemp -d ~/flaky-XXXX");
    ControllerCallsIT.breakOnce(bin, "squeue", "Socket timed out on send/recv operation");
    Sandbox.loginAs("root", "scontrol", "update", "PartitionName=short", "GraceTime=120").ok();
    try {
      Job job =
          Job.run(
              "graced",
              """
              partition: short
              sbatchArgs: ['--export=ALL,PATH=%s:/usr/bin:/bin']
              command: [sh, -c, 'trap "exit 0" TERM; echo ready; while :; do sleep 0.1; done']
              """
                  .formatted(bin));
      job.prints("ready", 1);
      Job.shell("sbatch -p urgent -N4 --exclusive -o /dev/null --wrap true");
      assertThat(job.fails("Preempted").exitCode()).isZero();
      assertThat(Job.shell("ls " + bin)).contains("squeue.lost");
      Job.until("the urgent job has run", () -> Job.shell("squeue -hp urgent"), String::isEmpty);
    } finally {
      Sandbox.loginAs("root", "scontrol", "update", "PartitionName=short", "GraceTime=0").ok();
    }
  }

  @Test
  void preemptionCheckpointsAndRequeuesOnlyTheJobThatAsksForIt() {
    Job willing =
        Job.run(
            "willing",
            RestartIT.CHECKPOINTING.formatted(Sandbox.image())
                + "checkpoint: {}\nrestart: {when: [Preempted]}");
    Job unwilling = Job.run("unwilling", UNTIL_TOLD);
    Job wrapped = Job.run("wrapped", "checkpoint: {}\n" + SignalsIT.SAVES_UNDER_A_SHELL);
    willing.prints("ready", 2);
    unwilling.prints("ready", 1);
    wrapped.prints("ready", 1);

    Job.shell("sbatch -p urgent -N4 --exclusive -o /dev/null --wrap true");

    unwilling.fails("Preempted");
    wrapped.fails("Preempted");
    assertThat(wrapped.logs()).containsSubsequence("SAVED", "after");
    assertThat(willing.succeeds().restarts()).isOne();
    assertThat(willing.logs().lines().filter(line -> !line.startsWith("slipway-init")))
        .containsExactly("ready", "got USR2", "ready", "got USR2", "resumed", "resumed");
    assertThat(
            Job.shell(
                "squeue -h -n "
                    + unwilling.name()
                    + "; cat "
                    + unwilling.status().directory()
                    + "/runs"))
        .isEqualTo("ran");
  }
}
