package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.JobDirectory;
import io.fabric8.kubernetes.api.model.Condition;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job from kubectl apply to its result, on real parts. */
@SlurmSensitive
class JobIT {
  @Test
  void theSmallestJobSucceedsAndSaysWhereAndWhen() {
    Job job = Job.run("smallest", "command: [hostname]");

    SlurmJobStatus status = job.succeeds();

    assertThat(status.exitCode()).isZero();
    assertThat(status.slurmState()).isEqualTo("COMPLETED");
    assertThat(job.output()).endsWith(status.nodeList());
    assertThat(status.coordinator()).matches(".+:[0-9]+");
    assertThat(List.of(status.submitTime(), status.startTime(), status.completionTime()))
        .isSorted();
    assertThat(status.conditions())
        .filteredOn(c -> c.getStatus().equals("True"))
        .extracting(Condition::getType)
        .containsExactly("Submitted", "Complete");
    assertThat(job.events("Succeeded"))
        .anyMatch(event -> event.startsWith("Submitted: ") && event.contains(status.jobId()));
    assertThat(Sandbox.kubectl("get", "sj", job.name()).ok())
        .containsPattern(
            "NAME +PHASE +JOB ID +REASON +NODES +AGE\n"
                + job.name()
                + " +Succeeded +"
                + status.jobId()
                + " +Completed +node");
    assertThat(job.inSlurm()).contains("JobName=" + job.name(), "Partition=main");
  }

  @Test
  void eachFieldReachesSlurm() {
    Job job =
        Job.run(
            "fields",
            """
        command: [printenv, SLURM_CPUS_PER_TASK, SLURM_MPI_TYPE]
        nodes: 2
        tasks: 4
        tasksPerNode: 2
        cpusPerTask: 2
        gpusPerNode: 1
        memoryPerNode: 1Gi
        timeLimit: 2h30m
        partition: main
        exclude: node1, node2
        sbatchArgs: [--comm, a b, -t, "100"]
        srunArgs: [--mpi=pmi2]
        """);

    job.succeeds();

    assertThat(job.inSlurm())
        .contains(
            "NumNodes=2",
            "NumTasks=4",
            "CPUs/Task=2",
            "NtasksPerN:B:S:C=2:",
            "MinMemoryNode=1G",
            "TimeLimit=01:40:00",
            "ExcNodeList=node[1-2]",
            "Comment=a b")
        .containsPattern("TresPerNode=gres[:/]gpu:1");
    assertThat(job.output()).endsWith("2\npmi2");
  }

  @Test
  void zeroIsAValue() {
    Job job =
        Job.run(
            "zero",
            "{command: ['true'], gpusPerNode: 0, memoryPerNode: 0, sbatchArgs: [--begin=now+3600]}");

    assertThat(job.inSlurm()).contains("MinMemoryNode=0");
    job.delete();
  }

  @ParameterizedTest
  @CsvSource({"exit 42, 42", "kill -SEGV $$$$, 139", "kill -KILL $$$$, 137"})
  void theWorkloadsExitCodeArrivesUnchanged(String ending, int code) {
    assertThat(Job.run("exit", "command: [sh, -c, '" + ending + "']").fails("Error").exitCode())
        .isEqualTo(code);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void textArrivesAsTyped(boolean inImage) throws JsonProcessingException {
    String text = "it's \"quoted\" `id` $HOME ${HOME} %j \\n\r\n#SBATCH --nope\n* ; & naïve 日本語 🚀";
    String directory = Job.shell("mktemp -d \"$HOME/a b'c\\\"%j é-XXXX\"");
    Map<String, Object> spec =
        new HashMap<>(
            Map.of(
                "command",
                    List.of(
                        "sh",
                        "-c",
                        "printf '<%s>' \"$@\" \"$TEXT\" \"$PWD\"",
                        "sh",
                        text,
                        "",
                        "$(TEXT)",
                        "$$(TEXT)",
                        "$(UNSET)"),
                "env", List.of(Map.of("name", "TEXT", "value", text + " $$")),
                "workingDir", "~/" + Path.of(directory).getFileName()));
    if (inImage) {
      spec.put("image", Sandbox.image());
    }
    Job job = Job.run("text", new ObjectMapper().writeValueAsString(spec));

    job.succeeds();

    assertThat(job.output())
        .endsWith(
            "<"
                + text
                + "><><"
                + text
                + " $$><$(TEXT)><$(UNSET)><"
                + text
                + " $$><"
                + directory
                + ">");
  }

  @Test
  void slurmsLineAboutAStepThatRanOutOfMemoryGivesTheCause() {
    Job job =
        Job.run(
            "memory",
            """
            setup: "echo 'slurmstepd: error: Detected 1 oom_kill event in StepId=1.0.' >&2"
            command: [sh, -c, 'echo loading; kill -KILL $$$$']
            """);

    assertThat(job.fails("OutOfMemory").failure().logTail()).contains("loading");
  }

  @Test
  void mountsAppearInTheImageAndMayBeTheWorkingDirectory() {
    String data = Job.shell("d=$(mktemp -d ~/data-XXXX); echo sample >$d/input; echo $d");
    Job job =
        Job.run(
            "mounts",
            """
        image: %s
        mounts: [{path: %s, mountPath: /mnt/data, readOnly: true}]
        workingDir: /mnt/data
        command: [sh, -c, "cat input; touch output 2>/dev/null || echo read-only"]
        """
                .formatted(Sandbox.image(), data));

    job.succeeds();

    assertThat(job.output()).endsWith("sample\nread-only");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "command: [printenv, output, directory, code, terminated, entry]",
        "script: {inline: \"#!/bin/sh\\nprintenv output directory code terminated entry\"}"
      })
  void variablesThatTheBatchScriptAlsoUsesReachTheWorkloadUnchanged(String workload) {
    Job job =
        Job.run(
            "names",
            """
            sbatchArgs: ['--export=ALL,output=a,directory=b,code=c,terminated=d']
            env: [{name: entry, value: e}]
            """
                + workload);

    job.succeeds();

    assertThat(job.output()).endsWith("a\nb\nc\nd\ne");
  }

  @Test
  void whatSlurmRefusesIsRejectedInItsOwnWords() {
    SlurmJobStatus status =
        Job.run("refused", "{command: [hostname], partition: nowhere}").fails("Rejected");

    assertThat(status.message()).contains("invalid partition specified: nowhere");
    assertThat(status.jobId()).isNull();
    assertThat(Job.shell("ls " + JobDirectory.at(status.directory()).records()))
        .contains("submit.1")
        .doesNotContain("submit.2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {command: [no-such-program]}                                                   | 127 | no-such-program
      {command: [hostname], image: /no/such/image.sif}                               | 125 | /no/such/image.sif
      {command: [hostname], workingDir: /no/such/directory}                          | 125 | /no/such/directory
      {command: [hostname], workingDir: /no/such/directory, image: IMAGE}            | 125 | /no/such/directory
      {command: [hostname], workingDir: $NO_SUCH_VARIABLE/x}                         | 125 | $NO_SUCH_VARIABLE
      {command: [hostname], mounts: [{path: /no/such/data}], image: IMAGE}           | 125 | /no/such/data
      {command: [hostname], setup: no-such-module load}                              | 127 | setup
      """)
  void whatIsMissingIsNamed(String spec, int code, String named) {
    SlurmJobStatus status =
        Job.run("missing", spec.replace("IMAGE", Sandbox.image())).fails("Error");

    assertThat(status.message()).contains(named);
    assertThat(status.exitCode()).isEqualTo(code);
  }

  @Test
  void anOptionThatWouldBreakTrackingIsInvalid() {
    assertThat(
            Job.run("invalid", "{command: [hostname], sbatchArgs: [--wra=ls]}")
                .fails("Invalid")
                .message())
        .contains("spec.sbatchArgs", "--wrap");
  }

  @Test
  void theFirstRankToFailIsNamedAndEndsTheRest() {
    Job job =
        Job.run(
            "rank",
            """
        nodes: 2
        tasksPerNode: 2
        command: [sh, -c, 'if [ $RANK = 2 ]; then sleep 1; echo out of coffee; exit 3; fi; sleep 600']
        """);

    SlurmJobStatus status = job.fails("Error");

    assertThat(status.exitCode()).isEqualTo(3);
    assertThat(status.failure().rank()).isEqualTo(2);
    assertThat(status.failure().node())
        .isEqualTo(Job.shell("scontrol show hostnames '" + status.nodeList() + "' | tail -1"));
    assertThat(status.failure().logTail()).endsWith("out of coffee");
  }

  @Test
  void aJobThatReachesItsTimeLimitFailsEvenIfItExitsCleanly() {
    Job job =
        Job.run(
            "limit",
            "{timeLimit: 5, command: [sh, -c, 'trap \"exit 0\" TERM; echo ready; sleep 600 & wait']}");
    job.prints("ready", 1);

    Job.shell("scontrol update EndTime=now+1 JobId=" + job.status().jobId());

    assertThat(job.fails("TimeLimit").slurmState()).isEqualTo("TIMEOUT");
  }

  @Test
  void scancelOnTheLoginNodeIsCancelled() {
    Job job = Job.run("scancel", "command: [sh, -c, 'echo ready; exec sleep 600']");
    job.prints("ready", 1);

    Job.shell("scancel " + job.status().jobId());

    assertThat(job.fails("Cancelled").exitCode()).isEqualTo(143);
  }

  @Test
  void deleteCancelsTheJobAndKeepsItsFilesAndItsExportRunsAgainWithAnotherSpec() {
    String spec =
        "{terminationGraceSeconds: 2, command: [sh, -c, 'trap \"\" TERM; echo kept >result; echo ready; sleep 600']}";
    Job job = Job.run("delete", spec);
    job.prints("ready", 1);
    SlurmJobStatus first = job.status();
    String saved = Sandbox.kubectl("get", "sj", job.name(), "-o", "yaml").ok();

    job.delete();

    Job.until(
        "cancelled",
        () -> Job.shell("squeue -h -t all -o %T -j " + first.jobId()),
        "CANCELLED"::equals);
    assertThat(Job.shell("cat " + first.directory() + "/result")).isEqualTo("kept");
    Sandbox.kubectlWithInput(saved.replace("echo kept", "echo anew"), "create", "-f", "-").ok();
    SlurmJobStatus second = job.reaches(Phase.Running);
    assertThat(second.directory()).isNotEqualTo(first.directory());
    assertThat(second.jobId()).isNotEqualTo(first.jobId());
    job.delete();
  }
}
