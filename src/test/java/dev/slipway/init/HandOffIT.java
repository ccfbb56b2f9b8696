package dev.slipway.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.topology.CpuList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hand-off's contract, on real processes. e2e.InitImagesIT repeats it in containers. */
class HandOffIT {
  @RegisterExtension final Processes processes = new Processes();

  private final String probe = Probe.path();

  @Test
  void theWorkloadGetsTheTasksOwnProcessExactlyAsItWas() {
    Processes.Running task =
        processes.run(probe, "odd", Processes.INIT, "--quiet", "--", probe, "show");
    Probe.assertSameState(processes.run(probe, "odd", probe, "show").ok(), task.ok());
    assertThat(Probe.pid(task.out(), "after")).isEqualTo("" + task.process().pid());
    assertThat(task.err()).isEmpty();
  }

  @Test
  void underASupervisorTheWorkloadIsAChildWithAllElseTheSame() {
    Processes.Running task =
        processes.run(probe, "odd", Processes.INIT, "--report", ".", "--", probe, "show");
    Probe.assertSameState(processes.run(probe, "odd", probe, "show").ok(), task.ok());
    assertThat(Probe.pid(task.out(), "of parent")).isEqualTo("" + task.process().pid());
  }

  @Test
  void stdoutIsTheWorkloadsAloneAndThePlacementIsOneLineOfStderr() {
    Processes.Running task =
        processes.init(Step.onOneNode(1).variables(0), "--cpus 1 -- echo $(RANK) $$");
    assertThat(task.ok()).isEqualTo("$(RANK) $$");
    assertThat(task.err())
        .matches(
            "slipway-init: rank 0 of 1 on localhost, .* cpus \\d+, gpus .*, coordinator localhost:\\d+\n");
  }

  @Test
  void theWorkloadRunsOnTheCpusThatItWasBoundTo() {
    assertThat(processes.init(Map.of(), "--cpus 1 --", probe, "show").ok()).endsWith("cpus 1");
  }

  @Test
  void anAffinityCallThatFailsIsAWarning() {
    new Machine(processes.path("m"), 1, 1, 1, false).allow(CpuList.parse("", "8000-8001"));
    Processes.Running task = processes.init(Map.of(), "--sysroot m --cpus 1 -- echo ran");
    assertThat(task.ok()).isEqualTo("ran");
    assertThat(task.err()).contains("warning: cannot set the affinity to CPUs 8000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--quiet --", "--quiet --report . --"})
  void exitCodesMeanWhatTheyMeanInAShell(String options) {
    processes.write("data", "not a program");
    Processes.Running missing = processes.init(Map.of(), options, "no-such-program");
    assertThat(missing.exit()).isEqualTo(127);
    assertThat(missing.err())
        .isEqualTo("slipway-init: cannot run \"no-such-program\": command not found\n");
    assertThat(processes.init(Map.of(), options, "./data").exit()).isEqualTo(126);
    assertThat(processes.init(Map.of(), options, "sh", "-c", "exit 42").exit()).isEqualTo(42);
    assertThat(processes.init(Map.of(), options, "sh", "-c", "kill -SEGV $$").exit())
        .isEqualTo(139);
  }

  @Test
  void aSignalDuringTheRendezvousEndsTheInitAndItsJvm() {
    for (String signal : List.of("TERM", "KILL")) {
      Process task = processes.init(Step.onOneNode(2).variables(1), "-- true").process();
      Processes.eventually(() -> task.children().count() == 1);
      long jvm = task.children().findFirst().orElseThrow().pid();
      processes.signal(signal, task.pid());
      Processes.eventually(() -> !task.isAlive() && Processes.gone("" + jvm));
      assertThat(task.exitValue()).isEqualTo(signal.equals("TERM") ? 143 : 137);
    }
  }

  @Test
  void aCopyInAnAwkwardPlaceWorksThroughALinkAndStillUsesItsClassArchive() {
    String script =
        """
        place="$PWD/a b $(printf 'caf\\303\\251\\377') \\$x;y"
        mkdir "$place" && cp -r "${0%/bin/*}" "$place/init" && ln -s "$place/init/bin/slipway-init" link
        printf 'FROM_FILE=yes\\0' >"$place/env"
        ./link --cpus 1 --workdir "$place" --env-file "$place/env" -- sh -c 'ls; echo $FROM_FILE'
        """;
    Map<String, String> env =
        Map.of("SLIPWAY_INIT_JVM_OPTION", "-Xlog:class+load:file=" + processes.path("classes"));
    assertThat(processes.start(env, "sh", "-ec", script, Processes.INIT).ok())
        .isEqualTo("env\ninit\nyes");
    List<String> classes = processes.file("classes").lines().toList();
    assertThat(classes.stream().filter(line -> line.contains("com.sun.jna.Native "))).hasSize(1);
    assertThat(classes.stream().filter(line -> line.matches(".* (dev.slipway|com.sun.jna).*")))
        .allMatch(line -> line.endsWith("shared objects file") && !line.contains("$$Lambda"));
  }

  @Test
  void execAppliesFilesAndDirectoryAndDerivesNothing() {
    processes.write("env", "RANK=5\0");
    Processes.Running task =
        processes.init(
            Step.onOneNode(2).variables(1),
            "exec --env-file env --workdir / -- sh -c",
            "echo $RANK$WORLD_SIZE; pwd");
    assertThat(task.ok() + task.err()).isEqualTo("5\n/");
  }
}
