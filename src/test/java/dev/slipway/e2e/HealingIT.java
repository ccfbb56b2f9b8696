package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.slurm.HostList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Hangs, restarts in place, node checks and spares, on nodes that stay up. */
@SlurmSensitive
class HealingIT {
  static List<String> reasons(SlurmJobStatus status) {
    return status.attempts().stream().map(SlurmJobStatus.Attempt::reason).toList();
  }

  static List<String> excludedInSlurm(Job job) {
    return HostList.parse(job.inSlurm().replaceFirst("(?s).*ExcNodeList=(\\S+).*", "$1"));
  }

  @Test
  void aCrashAndAHangRestartInPlaceWithNothingLeftOfTheLastAttempt() {
    Job job =
        Job.run(
            "in-place",
            """
            nodes: 2
            terminationGraceSeconds: 1
            watchdog: {silenceSeconds: 8, startSeconds: 120, diagnose: [echo, looked at, $(SLIPWAY_PID)]}
            restart: {when: [Error, Hung], inPlace: true}
            command:
              - sh
              - -c
              - |
                flock -n lock.$RANK true && echo "alone in $SLIPWAY_ATTEMPT on $MASTER_PORT"
                echo "restart count ${SLURM_RESTART_COUNT-unset} in $SLIPWAY_ATTEMPT"
                case $SLIPWAY_ATTEMPT.$RANK in
                  0.0) setsid flock lock.0 sh -c 'touch left; exec sleep 600' & sleep 600;;
                  0.1) until test -e left; do sleep 0.1; done; exit 3;;
                  1.0) sleep 600;;
                esac
            """);

    SlurmJobStatus status = job.succeeds();

    assertThat(reasons(status)).containsExactly("Error", "Hung", "Succeeded");
    assertThat(status.restarts()).isEqualTo(2);
    assertThat(job.inSlurm()).contains("Restarts=0");
    assertThat(job.logs().lines().filter(line -> line.startsWith("alone")).distinct()).hasSize(3);
    assertThat(job.logs().lines().filter(line -> line.startsWith("alone"))).hasSize(6);
    assertThat(job.logs().lines().filter(line -> line.startsWith("restart count")).distinct())
        .containsExactly(
            "restart count unset in 0", "restart count 1 in 1", "restart count 2 in 2");
    assertThat(Plugin.slurm("logs", job.name(), "--attempt=1").ok())
        .contains("sleep 600", "looked at ");
    String second = HostList.parse(status.nodeList()).get(1);
    assertThat(job.events("Hung"))
        .anyMatch(
            event ->
                event.startsWith(
                    "Error: Attempt 0 has ended. Rank 1 on " + second + " exited with code 3"))
        .anyMatch(event -> event.contains("rank 1 on " + second + " has ended"))
        .noneMatch(event -> event.startsWith("Requeued"));
    assertThat(Plugin.slurm("status", job.name()).ok())
        .containsPattern("\n1 +Hung .* 00:00:\\d\\d\n");
    assertThat(LoadIT.metric(8080, "slipway_restarts_total{cause=\"Hung\"")).isPositive();
  }

  @Test
  void theExampleHealsTwice() {
    assertThat(reasons(Job.example("healing.yaml", "healing").succeeds()))
        .containsExactly("Error", "Hung", "Succeeded");
  }

  @Test
  void aHangInAContainerIsFinalUnlessRestartSaysOtherwise() {
    Job job =
        Job.run(
            "hung",
            """
            image: %s
            output: {scratch: true}
            watchdog: {silenceSeconds: 2, startSeconds: 120, pattern: "step [0-9]+", diagnose: [cat, /proc/$(SLIPWAY_PID)/comm]}
            command: [sh, -c, 'echo step 1; while :; do echo waiting; sleep 0.5; done']
            """
                .formatted(Sandbox.image()));

    SlurmJobStatus status = job.fails("Hung");

    assertThat(status.message()).contains("no progress for");
    assertThat(job.logs()).contains("the job has hung", "\nsh\n");
  }

  @Test
  void pySpyShowsTheLineOnWhichATrainerUnderAShellHangs() {
    Job job =
        Job.run(
            "spied",
            """
            watchdog: {silenceSeconds: 2, startSeconds: 120, diagnose: [/opt/python/bin/py-spy, dump, --pid, $(SLIPWAY_PID)]}
            env:
              - name: TRAINER
                value: |
                  import time
                  def reduce_gradients():
                      time.sleep(600)
                  print("step 1", flush=True)
                  reduce_gradients()
            command: [sh, -c, '%s -c "$TRAINER"; true']
            """
                .formatted(Sandbox.PYTHON));

    job.fails("Hung");

    assertThat(job.logs()).contains("reduce_gradients (<string>:3)");
  }

  @Test
  void aPatternThatIsNoRegularExpressionIsInvalid() {
    assertThat(
            Job.run(
                    "bad",
                    "{command: ['true'], watchdog: {silenceSeconds: 9, pattern: 'step [0-9'}}")
                .fails("Invalid")
                .message())
        .contains("spec.watchdog.pattern", "missing closing ]");
  }

  @Test
  void aNodeThatFailsItsCheckGivesWayToTheSpareAndFrameworksSeeOnlyTheAttemptsNodes() {
    Job job =
        Job.run(
            "spare",
            """
            nodes: 2
            tasksPerNode: 2
            exclude: node4
            nodeCheck: {command: [sh, -c, 'echo checked; test $SLURMD_NODENAME != node2']}
            restart: {when: [NodeFailure], inPlace: true, spareNodes: 1}
            setup: export SEEN=$SLURM_JOB_NODELIST
            command: [sh, -c, 'echo sees $SEEN $SLURM_JOB_NODELIST $SLURM_NODELIST $SLURM_NNODES $SLURM_NTASKS $WORLD_SIZE']
            """);

    SlurmJobStatus status = job.succeeds();

    assertThat(reasons(status)).containsExactly("NodeFailure", "Succeeded");
    assertThat(status.attempts().get(0).node()).isEqualTo("node2");
    assertThat(status.nodeList() + " " + status.excludedNodes()).isEqualTo("node[1,3] node2");
    assertThat(job.logs().lines().filter(line -> line.startsWith("sees")))
        .hasSize(4)
        .containsOnly("sees node[1,3] node[1,3] node[1,3] 2 4 4");
    assertThat(Plugin.slurm("logs", job.name()).ok()).contains("nodeCheck on node2: checked");
  }

  @Test
  void aCheckThatCannotRunFailsTheJobAndBlamesNoNode() {
    SlurmJobStatus status =
        Job.run(
                "no-check",
                "{command: ['true'], nodeCheck: {command: [nowhere]}, restart: {when: [Error, NodeFailure], excludeSuspectNodes: true}}")
            .fails("Error");

    assertThat(status.exitCode() + " " + status.restarts() + " " + status.excludedNodes())
        .isEqualTo("127 0 null");
    assertThat(status.message()).contains("nodeCheck.command");
  }

  @Test
  void withNoSpareTheJobIsRequeuedWithoutTheNodeThatKeepsFailing() {
    Job job =
        Job.run(
            "shunning",
            """
            exclude: node4
            restart: {when: [Error], inPlace: true, excludeSuspectNodes: true}
            command: [sh, -c, 'test -e bad || echo $SLURMD_NODENAME >bad; ! grep $SLURMD_NODENAME bad']
            """);

    SlurmJobStatus status = job.succeeds();

    String bad = status.attempts().get(0).node();
    assertThat(reasons(status)).containsExactly("Error", "Error", "Succeeded");
    assertThat(status.excludedNodes()).isEqualTo(bad);
    assertThat(status.outputPath()).contains("/attempt-2/");
    assertThat(job.inSlurm()).contains("Restarts=1");
    assertThat(excludedInSlurm(job)).containsExactlyInAnyOrder(bad, "node4");
  }

  @Test
  void aNodeThatTheJobCannotDoWithoutIsKept() {
    Job job =
        Job.run(
            "needy",
            """
            exclude: node[1-3]
            restart: {when: [Error], inPlace: true, excludeSuspectNodes: true, neverOnExitCodes: [2]}
            command: [sh, -c, 'test $SLIPWAY_ATTEMPT -lt 2 && exit 1; exit 2']
            """);

    SlurmJobStatus status = job.fails("Error");

    assertThat(status.restarts() + " " + status.excludedNodes()).isEqualTo("2 null");
    assertThat(status.message()).contains("neverOnExitCodes");
    assertThat(job.inSlurm()).contains("Restarts=0");
  }

  @Test
  void aCrashLoopCanBeSuspendedAndCancelledBetweenItsAttempts() {
    Job job =
        Job.run(
            "loop", "{command: ['false'], restart: {when: [Error], inPlace: true, limit: 100}}");
    job.reaches(status -> status.attempts().size() > 3);

    job.suspend(true);
    int held = job.reaches(Phase.Suspended).restarts();
    job.suspend(false);
    job.reaches(status -> status.phase() == Phase.Running && status.restarts() > held);
    Plugin.slurm("cancel", job.name()).ok();

    job.fails("Cancelled");
    Job.until(
        "it has left Slurm",
        job::inSlurm,
        text -> text.matches("(?s).*JobState=(CANCELLED|FAILED).*"));
  }
}
