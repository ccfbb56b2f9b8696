package dev.slipway.e2e;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.e2e.Sandbox.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxIT {
  @ParameterizedTest
  @ValueSource(strings = {"run", "login"})
  void streamsArgumentsAndExitCodePassThrough(String verb) {
    String script = "cat; printf %s \"$1\" >&2; exit 7";
    Result result =
        Sandbox.execute("in", Sandbox.command(List.of(verb), "sh", "-c", script, "-", "a 'b' $c"));
    assertThat(result).isEqualTo(new Result(7, "in", "a 'b' $c"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "login"})
  void commandsHaveAnAdministratorsKubectlAndTheImage(String verb) {
    String script = "kubectl auth can-i '*' '*' && ls $SANDBOX_IMAGE/bin/nc";
    assertThat(Sandbox.execute("", Sandbox.command(List.of(verb), "sh", "-c", script)).ok())
        .isEqualTo("yes\n" + Sandbox.image() + "/bin/nc");
  }

  @Test
  void runKeepsTheCallersDirectory(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("note"), "mine");
    ProcessBuilder cat = Sandbox.command(List.of("run", "cat", "note"));
    assertThat(Sandbox.execute("", cat.directory(directory.toFile())).ok()).isEqualTo("mine");
  }

  @Test
  void loginStartsInTheAccountsHomeWhichOthersCannotRead() {
    assertThat(Sandbox.login("sh", "-c", "echo $(whoami) $(hostname) $PWD").ok())
        .isEqualTo("usera login /home/usera");
    assertThat(Sandbox.loginAs("userb", "ls", "/home/usera").stderr()).contains("denied");
  }

  @Test
  void aLoginCommandEndsWithItsCaller() throws IOException {
    Process caller = Sandbox.command(List.of("login", "sleep", "271828")).start();
    await().atMost(ofSeconds(30)).until(() -> runsOnLogin("sleep 271828"));
    caller.destroyForcibly();
    await().atMost(ofSeconds(30)).until(() -> !runsOnLogin("sleep 271828"));
  }

  @Test
  void nodesShareHomesAndNothingElse() {
    String script =
        """
        echo shared >everywhere
        srun -N4 sh -c 'touch /tmp/only-$(hostname); sleep 1; echo $(hostname) $(cat everywhere) /tmp/only-*'
        """;
    assertThat(Sandbox.login("sh", "-c", script).ok().lines())
        .containsExactlyInAnyOrder(
            "node1 shared /tmp/only-node1",
            "node2 shared /tmp/only-node2",
            "node3 shared /tmp/only-node3",
            "node4 shared /tmp/only-node4");
  }

  @Test
  void partitionMainOffersCpusAndGpus() {
    assertThat(Sandbox.login("sinfo", "-h", "-p", "main", "-o", "%N %c %G").ok())
        .isEqualTo("node[1-4] 16 gpu:standin:2");
  }

  @Test
  void theHostIsOutOfReach() {
    assertThat(Sandbox.loginAs("root", "touch", "/stray").stderr()).contains("Read-only");
    assertThat(Sandbox.loginAs("root", "ls", "-A", "/sys/fs/cgroup").ok()).isEmpty();
    assertThat(Sandbox.loginAs("root", "ip", "route", "show", "default").ok()).isEmpty();
    assertThat(Path.of("/etc/passwd")).content().doesNotContain("usertcsh");
  }

  @Test
  void aClientReachesTheApiServer() {
    assertThat(Sandbox.client().namespaces().withName("team-b").get()).isNotNull();
  }

  @ParameterizedTest
  @CsvSource({
    "kill node5, no part \"node5\"",
    "start, takes one part",
    "login --user nemo true, no account \"nemo\"",
    "login --node login true, no node \"login\"",
    "run, takes a command",
    "down now, takes no arguments",
    "dance, usage:"
  })
  void aMistakeIsNamed(String words, String message) {
    Result result = Sandbox.execute("", Sandbox.command(List.of(words.split(" "))));
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.stderr()).contains(message);
  }

  private static boolean runsOnLogin(String command) {
    return Sandbox.login("pgrep", "-fx", command).exitCode() == 0;
  }
}
