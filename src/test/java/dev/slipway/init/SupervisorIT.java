package dev.slipway.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the operator's batch script relies on: reports, logs and signals. */
class SupervisorIT {
  @RegisterExtension final Processes processes = new Processes();

  private final Step pair = Step.onOneNode(2);

  /** Starts a rank of the launch file, which is written with ' for ". */
  private Processes.Running rank(int rank, String launch, String... changes) {
    processes.write("launch" + rank, launch.replace('\'', '"').replace("PROBE", Probe.path()));
    return processes.init(
        pair.variables(rank, changes),
        "--launch launch" + rank + " --report . --logs . --notify notified");
  }

  private void awaitLog(String text) {
    Processes.eventually(() -> processes.file("rank-0.log").contains(text));
  }

  private List<String> signalsHeard() {
    return processes.file("rank-0.log").lines().filter(line -> line.startsWith("signal")).toList();
  }

  @Test
  void aLogDirectoryThatAnotherTaskHasRemovedIsMadeAgain() {
    processes.init(Map.of(), "--quiet --logs logs/attempt-0 -- echo ran").ok();

    assertThat(processes.file("logs/attempt-0/rank-0.log")).isEqualTo("ran\n");
  }

  @Test
  void aRankLeavesItsRecordsAndAppendsToItsLog() {
    processes.write("rank-0.log", "earlier\n");
    processes.write("env", "SECRET=hunter2\0MASTER_PORT=4321\0");
    processes.write(
        "launch",
        """
        {"command": ["sh", "-c"], "args": ["echo $$$$ $(RANK) $SECRET; pwd >&2"], "binding": {"cpus": 1}}""");
    Processes.Running task =
        processes.init(
            pair.variables(0),
            "--launch launch --report . --logs . --notify notified --env-file env --workdir /");
    assertThat(task.ok() + task.err()).isEmpty();
    String pid = processes.file("rank-0").lines().findFirst().orElseThrow().replace("pid=", "");
    assertThat(processes.file("rank-0.log"))
        .startsWith("earlier\nslipway-init: ")
        .endsWith("\n" + pid + " 0 hunter2\n/\n");
    assertThat(processes.file("rank-0"))
        .contains("\nnode=localhost\n", "\ncpus=", "\nenv.OMP_NUM_THREADS=1\n")
        .doesNotContain("hunter2");
    assertThat(processes.file("coordinator")).isEqualTo("localhost:4321\n");
    assertThat(processes.path("notified")).isEmptyFile();
    assertThat(processes.path("failure")).doesNotExist();
  }

  @Test
  void onlyTheFirstToFailIsRecorded() {
    assertThat(rank(0, "{'command': ['sh', '-c', 'kill -9 $$$$']}").exit()).isEqualTo(137);
    assertThat(rank(1, "{'command': ['false']}").exit()).isEqualTo(1);
    assertThat(processes.file("failure"))
        .isEqualTo("rank=0\nnode=localhost\nlog=rank-0.log\nexitCode=137\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'command': ['no\\nsuch']}                        | 127 | cannot run "no such": command not found
      {'command': ['true'], 'binding': {'gpus': 999}}   | 125 | --gpus "999"
      {'command': ['true'], 'checkpoint': {'signal': 'KILL'}} | 125 | checkpoint.signal "KILL"
      {'comand': []}                                    | 125 | --launch "launch0": comand is not a field
      """)
  void whatTheInitKnowsOfAFailureIsRecorded(String launch, int code, String message) {
    assertThat(rank(0, launch).exit()).isEqualTo(code);
    assertThat(processes.file("failure"))
        .startsWith("rank=0\n")
        .contains("exitCode=" + code + "\nmessage=" + message);
  }

  @Test
  void signalsArePassedOnCopiesCountOnceAndSigtermEndsInAKill() {
    Processes.Running task =
        rank(0, "{'command': ['PROBE', 'signals'], 'terminationGraceSeconds': 1}");
    awaitLog("ready");
    processes
        .run(
            "sh",
            "-c",
            "kill -USR1 $0; sleep 0.01; kill -USR1 $0; kill -TERM $0",
            "" + task.process().pid())
        .ok();
    assertThat(task.exit()).isZero();
    assertThat(signalsHeard()).containsExactly("signal 10", "signal 15");
    assertThat(processes.path("stopped")).isEmptyFile();
    assertThat(processes.file("failure")).contains("exitCode=137");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "USR2", "USR2 TERM", "TERM USR2"})
  void theCheckpointSignalArrivesOnceAndAFailureAfterItSparesTheOtherRanks(String signals) {
    Processes.Running task =
        rank(0, "{'command': ['PROBE', 'signals', '3'], 'checkpoint': {'signal': 'USR2'}}");
    awaitLog("ready");
    processes
        .run(
            "sh",
            "-c",
            "for s in $1; do kill -s $s $0; sleep 0.02; done",
            "" + task.process().pid(),
            signals)
        .ok();
    assertThat(task.exit()).isZero();
    assertThat(signalsHeard()).containsExactly("signal 12");
    assertThat(processes.file("failure")).contains("exitCode=3");
  }

  @Test
  void aWorkloadThatSavedOnRequestAndWentOnIsAskedAgainBeforeItIsStopped() {
    Processes.Running task = savedOnRequest();
    processes.signal("TERM", task.process().pid());
    assertThat(task.exit()).isZero();
    assertThat(signalsHeard()).containsExactly("signal 12", "signal 12");
  }

  @Test
  void aCrashLongAfterASaveOnRequestEndsTheOtherRanks() {
    Processes.Running task = savedOnRequest();
    processes.signal(
        "KILL",
        Long.parseLong(processes.file("rank-0.log").replaceAll("(?s).*ready (\\d+).*", "$1")));
    assertThat(task.exit()).isEqualTo(137);
  }

  /** A task that has outlived its checkpoint signal by more than the grace period. */
  private Processes.Running savedOnRequest() {
    Processes.Running task =
        rank(
            0,
            "{'command': ['PROBE', 'signals'], 'checkpoint': {'signal': 'USR2'}, 'terminationGraceSeconds': 1}");
    awaitLog("ready");
    processes.signal("USR2", task.process().pid());
    awaitLog("signal 12");
    processes.run("sleep", "1.5").ok();
    return task;
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void howeverTheSupervisorEndsScratchOutputIsMovedAndNothingIsLeft(String signal)
      throws IOException {
    Path scratch = Files.createDirectory(processes.path("scratch"));
    Processes.Running task =
        rank(
            0,
            "{'command': ['sh', '-c', 'echo kept; sleep 60 & echo $! >child; wait'], 'output': {'scratch': true}}",
            "SLURM_TMPDIR=" + scratch);
    Processes.eventually(() -> processes.file("child").endsWith("\n"));
    assertThat(processes.file("rank-0.log")).isEmpty();
    processes.signal(signal, task.process().pid());
    Processes.eventually(
        () -> scratch.toFile().list().length == 0 && Processes.gone(processes.file("child")));
    assertThat(processes.file("rank-0.log")).endsWith("kept\n");
  }

  @Test
  void byItselfTheInitKeepsEachAttemptsOutputApart() {
    processes.write(
        "launch",
        """
        {"command": ["echo", "$(SLURM_RESTART_COUNT)"], "output": {"directory": "out", "scratch": true}}""");
    for (int attempt = 0; attempt < 2; attempt++) {
      processes
          .init(
              Step.onOneNode(1).variables(0, "SLURM_RESTART_COUNT=" + attempt, "TMPDIR=/nowhere"),
              "--launch launch")
          .ok();
      assertThat(processes.file("out/attempt-" + attempt + "/rank-0.log"))
          .contains("/nowhere is not writable")
          .endsWith("\n" + attempt + "\n");
    }
  }
}
