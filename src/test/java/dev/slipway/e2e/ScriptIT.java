package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.slipway.api.SlurmJobStatus;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Existing batch scripts behave as if their owner had typed sbatch. */
@SlurmSensitive
class ScriptIT {
  /** What may differ between two runs of one script. Only the command's path is Slipway's doing. */
  private static final Pattern INCIDENTAL =
      Pattern.compile(
          "(JobId|ArrayJobId|HetJobId|HetJobIdSet|Priority|\\w+Time|LastSchedEval|Scheduler|AllocNode:Sid|NodeList|BatchHost|Command)=.*");

  static Stream<Arguments> scripts() {
    return Stream.of(
        arguments(
            "plain.sh",
            """
            #!/bin/bash
            #SBATCH -N2 --ntasks-per-node 2   # two by two
            #SBATCH --time=12:30 --mem=100m
            #SBATCH --comment="a #1 comment" -o out.txt
            echo "$SLURM_JOB_NAME in ${PWD##*/} from ${SLURM_SUBMIT_DIR##*/}: $# <$1> <$2> ${SCRATCH} $(umask) $(ulimit -n)"
            srun printenv SLURM_NTASKS
            """),
        arguments(
            "other-interpreter.pl",
            """
            #!/usr/bin/perl -w
            #SBATCH -J pearl
            #SBATCH --output=out.txt --error=err.txt --no-requeue --export=NONE
            print "$ENV{SLURM_JOB_NAME} @ARGV\\n"; warn "to stderr\\n";
            """),
        arguments(
            "array.sh",
            """
            #!/bin/sh
            #SBATCH --array=1-5:4%1 -o out.%a.txt
            echo "element $SLURM_ARRAY_TASK_ID of $SLURM_ARRAY_TASK_COUNT"
            """),
        arguments(
            "heterogeneous.sh",
            """
            #!/bin/bash
            #SBATCH -J duet -n1 -c2 -o out.txt
            #SBATCH hetjob
            #SBATCH -n2 --mem-per-cpu=10m
            srun printenv SLURM_NTASKS : printenv SLURM_NTASKS
            """),
        arguments(
            "signal.sh",
            """
            #!/bin/bash
            #SBATCH -o out.txt --signal=B:USR1@60 -t 60
            trap 'echo caught; kill $!; exit 0' USR1
            sleep 60 &
            scancel --batch --signal=USR1 "$SLURM_JOB_ID"
            wait
            exit 1
            """));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scripts")
  void aScriptGivesTheSameJobAndOutputBothWays(String name, String script) {
    String directory = Job.shell("mktemp -d ~/both-XXXX");
    Sandbox.loginWithInput(
            "usera",
            script,
            "bash",
            "-c",
            "cd $0; mkdir -p {typed,applied}/run; tee {typed,applied}/run/$1",
            directory,
            name)
        .ok();

    String typed =
        Job.shell(
            "cd %s/typed/run; bash -lc \"sbatch --parsable %s 'a b' c\""
                .formatted(directory, name));
    Job job =
        Job.run(
            "script",
            "{workingDir: %s/applied/run, script: {path: %s, args: [a b, c]}}"
                .formatted(directory, name));

    String applied = job.succeeds().jobId();
    Job.until(
        "both have ended",
        () -> Job.shell("squeue -h -j " + typed + "," + applied),
        String::isEmpty);
    assertThat(shown(applied, "applied")).isEqualTo(shown(typed, "typed"));
    String outputs = "cd " + directory + "/%s/run; tail -v -n 99 *.txt";
    assertThat(Job.shell(outputs.formatted("applied")))
        .isEqualTo(Job.shell(outputs.formatted("typed")))
        .hasSizeGreaterThan(18);
    assertThat(job.status().outputPath()).startsWith(directory + "/applied/run");
  }

  /** The backfill scheduler spells no limit as a year. */
  private static List<String> shown(String jobId, String way) {
    return Arrays.stream(
            Job.shell("scontrol show job " + jobId)
                .replaceAll("(Command|SubmitLine)=.*", "")
                .split("\\s+"))
        .filter(word -> !INCIDENTAL.matcher(word).matches())
        .map(
            word ->
                word.replace("/" + way + "/", "/")
                    .replace("365-00:00:00", "UNLIMITED")
                    .replaceAll("slurm-[0-9]+", "slurm-ID"))
        .sorted()
        .toList();
  }

  @Test
  void fieldsOutrankTheHeaderAndTheInitIsOnThePath() {
    Job job = Job.example("script.yaml", "existing-script");

    SlurmJobStatus status = job.succeeds();

    assertThat(job.inSlurm()).contains("TimeLimit=00:10:00", "JobName=solve");
    assertThat(status.outputPath()).endsWith("/solve-" + status.jobId() + ".out");
    assertThat(job.output()).contains("solving the small case", "rank 0 of 2", "rank 1 of 2");
  }

  @Test
  void aWindowsScriptFromAConfigMapIsMendedWithWarningsAndRecordsItsFailure() {
    Job job = Job.named("windows");
    Sandbox.client()
        .resource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(job.name())
                .endMetadata()
                .addToData(
                    "run.sh",
                    "\uFEFF#!/bin/bash\r\necho \"$SLURM_JOB_NAME $COLOUR\"\r\n#SBATCH --nodes=4\r\nexit 9\r\n")
                .build())
        .create();

    SlurmJobStatus status =
        job.create(
                "{env: [{name: COLOUR, value: red}], script: {configMapKeyRef: {name: "
                    + job.name()
                    + ", key: run.sh}}}")
            .fails("Error");

    assertThat(status.exitCode()).isEqualTo(9);
    assertThat(status.failure().logTail()).isEqualTo("run.sh red");
    assertThat(String.join("\n", job.events("Error")))
        .contains("byte-order mark", "CRLF", "ScriptWarning: line 3");
  }

  @Test
  void aScriptThatRequeuesItselfIsFollowed() {
    Job job =
        Job.run(
            "requeues",
            "script: {inline: \"#!/bin/sh\\ntest -e once && exit 0\\ntouch once; scontrol requeue $SLURM_JOB_ID\"}");

    assertThat(job.succeeds().restarts()).isEqualTo(1);
  }

  @Test
  void aMissingScriptOrDirectoryIsNamed() {
    assertThat(Job.run("no-script", "script: {path: ~/no-such.sh}").fails("Invalid").message())
        .contains("/usera/no-such.sh");
    assertThat(
            Job.run(
                    "no-directory",
                    "{workingDir: /no/such, script: {inline: \"#!/bin/sh\\ntrue\"}}")
                .fails("Rejected")
                .message())
        .contains("/no/such");
  }
}
