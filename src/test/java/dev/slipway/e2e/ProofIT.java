package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A job succeeds only if its workload is on record as started, and as having done its work. */
class ProofIT {
  private static final String SCRIPT = "script: {inline: \"#!/bin/sh\\necho ran >>runs\"}\n";
  private static final String COMMAND = "command: [touch, runs]\n";
  private static final String WARNED = "timeLimit: 10\ncheckpoint: {beforeSeconds: 120}\n";
  private static final String UNTIL_TOLD = "echo ready; until test -e end; do sleep 0.1; done";

  private static void warn(Job job) {
    Job.shell("scancel --batch --signal=URG " + job.status().jobId());
  }

  @Test
  void aWorkloadThatNeverStartedHasFailedWhateverExitedWithZero() {
    String bin = Job.shell("d=$(mktemp -d ~/idle-XXXX); ln -s /bin/true $d/srun; echo $d");
    List<Job> jobs =
        Stream.of(
                SCRIPT + "setup: exit 0",
                SCRIPT + "setup: exec true",
                COMMAND + "setup: exec true",
                COMMAND + "setup: trap true EXIT; exit 0",
                COMMAND + "setup: export PATH=" + bin + ":$PATH")
            .map(spec -> Job.run("unstarted", spec))
            .toList();
    for (Job job : jobs) {
      SlurmJobStatus status = job.fails("Error");
      assertThat(status.message()).contains("the workload never started");
      assertThat(Job.shell("ls " + status.directory())).doesNotContain("runs");
    }
  }

  @Test
  @SlurmSensitive
  void aScriptThatHasSucceededRunsNothingWhenItIsRequeued() {
    Job job = Job.run("again", SCRIPT);
    SlurmJobStatus status = job.succeeds();
    Job.until("it has left", job::inSlurm, text -> text.contains("JobState=COMPLETED"));
    Job.shell("scontrol requeue " + status.jobId());
    Job.until(
        "a second start",
        job::inSlurm,
        text -> text.matches("(?s).*JobState=COMPLETED.*Restarts=1.*"));
    assertThat(Job.shell("cat " + status.directory() + "/runs")).isEqualTo("ran");
  }

  @Test
  void aScriptWithRestartRunsAgainAsThatSays() {
    Job retried =
        Job.run(
            "retried",
            "restart: {when: [Error]}\nscript: {inline: \"#!/bin/sh\\n#SBATCH --no-requeue\\ntest $SLIPWAY_ATTEMPT = 1\"}");
    Job never =
        Job.run(
            "never",
            "restart: {when: []}\nscript: {inline: \"#!/bin/sh\\necho ran >>runs; scontrol requeue $SLURM_JOB_ID; sleep 60\"}");
    assertThat(HealingIT.reasons(retried.succeeds())).containsExactly("Error", "Succeeded");
    assertThat(retried.events("Error")).anyMatch(event -> event.contains("Attempt 0 has ended"));
    String directory = never.reaches(Phase.Failed).directory();
    Job.until("it has left", () -> Job.shell("squeue -hn " + never.name()), String::isEmpty);
    assertThat(Job.shell("cat " + directory + "/runs")).isEqualTo("ran");
  }

  @Test
  void afterTheTimeLimitsSignalACleanExitIsASuccessOnlyIfTheWorkIsDoneOrTheSignalWasIgnored() {
    String command = WARNED + "nodes: 2\ncommand: [sh, -c, '%s; " + UNTIL_TOLD + "']";
    Job done = Job.run("done", command.formatted("trap \"touch $SLIPWAY_DONE\" USR2"));
    Job ignored = Job.run("ignored", command.formatted("trap \"\" USR2"));
    Job partly = Job.run("partly", command.formatted("trap \"${RANK#0}\" USR2"));
    List<Job> jobs = List.of(done, ignored, partly);
    for (Job job : jobs) {
      job.prints("ready", 2);
      warn(job);
    }
    for (Job job : jobs) {
      Job.until(
          "both ranks have had the signal",
          () ->
              Job.shell(
                  "cat " + job.records() + "/attempts/*/rank-* | grep -c ^checkpoint= || true"),
          "2"::equals);
      Job.shell("touch " + job.status().directory() + "/end");
    }
    done.succeeds();
    ignored.succeeds();
    partly.fails("TimeLimit");
  }

  @Test
  @SlurmSensitive
  void aScriptsStepsGetTheTimeLimitsSignalAndItsCleanExitMeansContinue() {
    Job job =
        Job.run(
            "warned-script",
            WARNED
                + """
                script:
                  inline: |
                    #!/bin/sh
                    srun sh -c 'trap "echo saved; exit 0" USR2; touch ready; while :; do sleep 0.1; done'
                """);
    String directory = job.reaches(Phase.Running).directory();
    Job.until(
        "its step runs", () -> Job.shell("ls " + directory), files -> files.contains("ready"));
    Job.shell("scontrol update TimeLimit=2 JobId=" + job.status().jobId());
    job.fails("TimeLimit");
    assertThat(job.output()).containsOnlyOnce("saved");
  }

  /**
   * Slurm delivers a signal to such an element and yet refuses it, on which scancel sends it again.
   */
  @Test
  @SlurmSensitive
  void anElementOfAnArrayThatHasPendingOnesGetsTheSignalOnce() {
    Job job =
        Job.run(
            "once",
            WARNED
                + """
                array: {indices: 0-1, maxRunning: 1}
                command:
                  - sh
                  - -c
                  - |
                    test $SLURM_ARRAY_TASK_ID = 0 || exit 0
                    trap 'echo signalled; touch saving' USR2
                    echo ready; until test -e saving; do sleep 0.1; done
                    for i in 1 2 3 4 5 6 7; do sleep 1; done; echo saved
                """);
    job.prints("ready", 1);
    Job.shell("kill -URG $(pgrep -f '^[^ ]*slipway-init job %s ')".formatted(job.records()));
    job.fails("TimeLimit");
    assertThat(job.logs()).containsOnlyOnce("signalled").contains("saved");
  }

  @Test
  void aPurgeThatTakesTheInitWhileTasksRunLeavesTheTrueOutcome() {
    try (Cluster cluster = Cluster.with("purged", "stateDir: /home/usera/NAMESPACE")) {
      Job job = cluster.run("running", "command: [sh, -c, '" + UNTIL_TOLD + "']");
      job.prints("ready", 1);
      Job.shell(
          "rm -r %s/init/*/$(uname -m); touch %s/end"
              .formatted(cluster.name(), job.status().directory()));
      job.succeeds();
    }
  }
}
