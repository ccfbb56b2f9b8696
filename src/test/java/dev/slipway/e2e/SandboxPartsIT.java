package dev.slipway.e2e;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Disruptive
@Execution(ExecutionMode.SAME_THREAD)
class SandboxPartsIT {
  @Test
  void upAndStartLeaveWhatRunsAlone() {
    String[] daemons = {"pgrep", "-x", "etcd|kube-apiserver|slurmctld|slurmd"};
    String before = Sandbox.loginAs("root", daemons).ok();
    withoutBuilding("up");
    Sandbox.start("slurmctld");
    assertThat(Sandbox.loginAs("root", daemons).ok()).isEqualTo(before);
  }

  @Test
  void theDemoRunsTheExampleInAContainerAndItsRanksReachTheCoordinator() {
    assertThat(withoutBuilding("demo"))
        .containsPattern("hello +Succeeded")
        .containsPattern("rank 3 of 4 on node.: coordinator node.:[0-9]+, CPUs [0-9]")
        .contains("heard from ranks 1 2 3");
  }

  private static String withoutBuilding(String verb) {
    ProcessBuilder command = Sandbox.command(List.of(verb));
    command.environment().put("SANDBOX_BUILD", "no");
    return Sandbox.execute("", command).ok();
  }

  @Test
  void killingANodeKillsItsJobsAndItComesBack() {
    String id =
        Sandbox.login("sbatch", "--parsable", "--no-requeue", "-wnode4", "--wrap=sleep 314159")
            .ok();
    await()
        .atMost(ofSeconds(60))
        .until(() -> Sandbox.login("pgrep", "-fx", "sleep 314159").exitCode() == 0);
    Sandbox.kill("node4");
    try {
      assertThat(Sandbox.login("pgrep", "-fx", "sleep 314159").exitCode()).isOne();
    } finally {
      Sandbox.start("node4");
    }
    await()
        .atMost(ofSeconds(60))
        .until(() -> Sandbox.login("squeue", "-htall", "-j", id, "-o%T").ok(), "NODE_FAIL"::equals);
    assertThat(Sandbox.login("srun", "-wnode4", "hostname").ok()).isEqualTo("node4");
  }

  @Test
  void stoppingSshdDropsItsConnections() throws IOException {
    String ssh = "exec ssh -i /run/site/ssh/usera usera@login 'echo in; exec cat'";
    Process client = Sandbox.command(List.of("login", "--user", "root", "sh", "-c", ssh)).start();
    try {
      assertThat(client.inputReader().readLine()).isEqualTo("in");
      Sandbox.stop("sshd");
      await().atMost(ofSeconds(30)).until(() -> !client.isAlive());
    } finally {
      client.destroyForcibly();
      Sandbox.start("sshd");
    }
  }
}
