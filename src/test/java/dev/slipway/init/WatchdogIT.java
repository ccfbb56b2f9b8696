package dev.slipway.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two supervisors with a watchdog, or a lease, and no Slurm. */
class WatchdogIT {
  private static final String CHATTER =
      "for i in $(seq 10); do echo %s; sleep 0.5; done; touch done";
  private static final String LISTEN = "until test -e done; do sleep 0.1; done";

  @RegisterExtension final Processes processes = new Processes();

  private List<Processes.Running> start(String fields, String... scripts) {
    processes.write(
        "launch",
        "{\"terminationGraceSeconds\": 1, \"command\": [\"sh\", \"script-$(RANK)\"], "
            + fields
            + "}");
    Step step = Step.onOneNode(scripts.length);
    List<Processes.Running> ranks = new ArrayList<>();
    for (int rank = 0; rank < scripts.length; rank++) {
      processes.write("script-" + rank, scripts[rank]);
      ranks.add(
          processes.init(
              step.variables(rank, "MASTER_ADDR=127.0.0.1", "TMPDIR=" + processes.path(".")),
              "--launch launch --report . --logs . --notify news --unhandled unhandled"));
    }
    return ranks;
  }

  private void run(String fields, String... scripts) {
    start(fields, scripts).forEach(Processes.Running::ok);
  }

  private static String watchdog(String more) {
    return "\"watchdog\": {\"silenceSeconds\": 3, \"startSeconds\": 600" + more + "}";
  }

  @Test
  void oneRankThatPrintsKeepsAllAliveAlsoThroughScratch() {
    run(
        watchdog(", \"pattern\": \"^step\"") + ", \"output\": {\"scratch\": true}",
        LISTEN,
        CHATTER.formatted("step"));

    assertThat(processes.path("done")).exists();
    assertThat(processes.path("hung")).doesNotExist();
  }

  @Test
  void outputThatDoesNotMatchIsSilence() {
    run(
        watchdog(", \"pattern\": \"^step\""),
        "echo step; while :; do echo retrying; sleep 0.2; done");

    assertThat(processes.file("hung")).contains("progressed=1");
  }

  @Test
  void theInitsOwnLinesDoNotEndTheTimeToStart() {
    run(watchdog(""), "sleep 5; echo late; touch done; sleep 600");

    assertThat(processes.path("done")).exists();
    assertThat(processes.path("hung")).exists();
  }

  @Test
  void aTaskThatNeverPrintsHasHungWhenTheTimeToStartIsOver() {
    run("\"watchdog\": {\"silenceSeconds\": 1}", "sleep 600");

    assertThat(processes.file("hung")).startsWith("silentSeconds=").doesNotContain("progressed");
  }

  @Test
  void eachTaskIsExaminedBeforeAnyIsStopped() {
    run(
        watchdog(
            ", \"diagnose\": [\"sh\", \"-c\", \"sleep $RANK; test -e termed || echo diagnosed $(SLIPWAY_PID)\"]"),
        "trap 'touch termed; exit 1' TERM; echo $$ >pid; while :; do sleep 0.1; done",
        "trap '' TERM; kill -STOP $$; sleep 600",
        "echo bye");

    assertThat(processes.file("rank-0.log"))
        .contains("the job has hung", "sh script-0", "diagnosed " + processes.file("pid"));
    assertThat(processes.file("rank-1.log")).contains("T (stopped)", "\ndiagnosed ");
    assertThat(processes.file("rank-0")).contains("state=hung\n");
    assertThat(processes.file("rank-1")).contains("state=stopped\n");
    assertThat(processes.file("rank-2")).contains("state=ended\n");
    assertThat(processes.path("termed")).exists();
    assertThat(processes.path("failure")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"STOP", "TSTP", "USR2"})
  void aPauseAndACheckpointAreNoSilence(String signal) throws InterruptedException {
    Processes.Running rank =
        start(
                watchdog("") + ", \"checkpoint\": {\"signal\": \"USR2\", \"beforeSeconds\": 60}",
                "trap : USR2; echo hello; touch ready; " + LISTEN)
            .get(0);
    Processes.eventually(() -> Files.exists(processes.path("ready")));

    processes.signal(signal, rank.process().pid());
    Thread.sleep(5000);
    processes.write("done", "");
    processes.signal("CONT", rank.process().pid());

    rank.ok();
    assertThat(processes.path("hung")).doesNotExist();
  }

  @Test
  void aWorkloadIsKilledOnceItsAttemptIsSuperseded() {
    String stubborn = "trap '' TERM; touch ready-$RANK; sleep 600";
    List<Processes.Running> ranks = start("\"restart\": {\"inPlace\": true}", stubborn, stubborn);
    Processes.eventually(() -> Files.exists(processes.path("ready-1")));

    processes.write("ended", "superseded=1\n");

    assertThat(ranks.stream().map(Processes.Running::exit)).containsExactly(137, 137);
  }

  @Test
  void aCheckpointSignalThatFindsNoHandlerIsRecordedWithThoseThatHaveOne() {
    Processes.Running rank =
        start("\"checkpoint\": {\"signal\": \"USR2\"}", "trap : USR1; touch ready; " + LISTEN)
            .get(0);
    Processes.eventually(() -> Files.exists(processes.path("ready")));

    processes.signal("USR2", rank.process().pid());

    rank.exit();
    assertThat(processes.file("unhandled")).startsWith("rank=0\nhandled=USR1");
  }

  @Test
  void aJobThatATaskSubmitsElectsItsOwnCoordinator() {
    String parent =
        processes
            .init(
                Step.onOneNode(1).variables(0),
                "--quiet --port 31001 --",
                "sh",
                "-c",
                "echo MASTER_ADDR=$MASTER_ADDR; echo MASTER_PORT=$MASTER_PORT; echo SLIPWAY_DERIVED=$SLIPWAY_DERIVED")
            .ok();
    Map<String, String> child = Step.onOneNode(1).variables(0, parent.split("\n"));

    assertThat(processes.init(child, "--quiet -- printenv MASTER_PORT").ok()).isNotEqualTo("31001");
    assertThat(
            processes
                .init(Step.changed(child, "MASTER_PORT=31002"), "--quiet -- printenv MASTER_PORT")
                .ok())
        .isEqualTo("31002");
  }
}
