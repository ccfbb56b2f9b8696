package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slipway.api.Phase;
import dev.slipway.e2e.Plugin.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * exec, top, signal and port-forward, on one running job. They are team-b's, whose login is idle.
 */
@Execution(ExecutionMode.SAME_THREAD)
@SlurmSensitive
class PluginVisitsIT {
  private static final String NAMESPACE = "team-b";
  private static final String IN = "--namespace=" + NAMESPACE;
  private static final int PORT = 20_000 + new Random().nextInt(9000);

  private static String job;

  @BeforeAll
  static void startJob() {
    job =
        Plugin.create(
            NAMESPACE,
            "visited",
            """
            image: %s
            nodes: 2
            tasksPerNode: 1
            gpusPerNode: 1
            env: [{name: GREETING, value: "grüß dich"}, {name: PORT, value: "%d"}]
            setup: export FROM_SETUP=yes
            command:
              - sh
              - -c
              - |
                trap 'echo "rank $RANK heard USR2"' USR2
                if [ "$RANK" = 1 ]; then
                  head -c 1000000 /dev/urandom >blob
                  httpd -f -p 127.0.0.1:$PORT &
                  httpd -f -p $((PORT + 1)) &
                fi
                echo "rank $RANK is up"
                while :; do
                  if [ "$RANK" = 0 ] || [ ! -e busy ]; then sleep 0.2; fi
                done
            """
                .formatted(Sandbox.image(), PORT));
    Plugin.awaitLog(NAMESPACE, job, "rank 0 is up", "rank 1 is up");
  }

  @AfterAll
  static void endJob() {
    new Job(NAMESPACE, job).resource().delete();
  }

  @Test
  void commandsRunInTheRanksImageAndEnvironment() {
    String script =
        "echo $RANK/$WORLD_SIZE $GREETING $FROM_SETUP $(hostname) \"$0\"; ls blob; [ -e /usr/bin/srun ] || echo oops >&2; exit 7";
    Sandbox.Result result =
        slurm("exec", IN, job, "--rank", "1", "--", "sh", "-c", script, "é $x `y` 'z'");
    assertThat(result.stdout()).matches("1/2 grüß dich yes node\\d é \\$x `y` 'z'\nblob\n");
    assertThat(result.stderr()).isEqualTo("oops\n");
    assertThat(result.exitCode()).isEqualTo(7);
    assertThat(slurm("exec", IN, job, "--", "no-such-program").exitCode()).isEqualTo(127);
    assertThat(mistake("exec", IN, job, "--rank", "2", "--", "true")).contains("no rank 2");
  }

  @Test
  void bytesPassBothWaysUnchanged() {
    String pipe =
        "head -c 3000000 /dev/urandom >$0; kubectl slurm exec %s %s -- cat <$0 | cmp - $0 && echo same; rm $0"
            .formatted(IN, job);
    assertThat(Sandbox.run("sh", "-c", pipe, "/tmp/" + Job.unique("bytes")).ok()).isEqualTo("same");
  }

  @Test
  void shellsHaveTerminalsThatFollowTheUsersAndLeavingEndsNothingElse() throws IOException {
    String resizer = "/tmp/" + Job.unique("resize");
    String line =
        "stty cols 101 rows 33; before=$(stty -g); (until rm %s 2>/dev/null; do sleep 0.2; done; stty cols 77 </dev/tty) & kubectl slurm exec %s %s; echo left with $?; [ $before = $(stty -g) ] && echo restored"
            .formatted(resizer, IN, job);
    try (Running shell = Running.onTerminal(line)) {
      shell.type("echo $TERM $(stty size)\r");
      shell.expect("xterm 33 101");
      Files.createFile(Path.of(resizer));
      shell.type(
          "until stty size | grep ' 77'; do sleep 0.2; done; sh -c 'echo sleep$0; exec sleep 600' ing\r");
      shell.expect("sleeping");
      shell.type("\003");
      shell.type("exit 3\r");
      shell.expect("left with 3");
      shell.expect("restored");
    }
    assertThat(new Job(NAMESPACE, job).status().phase()).isEqualTo(Phase.Running);
  }

  @Test
  void visitsAreCappedWhileJobsGoOnAndAbandonedOnesEnd() {
    List<Running> streams = new ArrayList<>();
    try {
      for (int i = 0; i < 5; i++) {
        streams.add(Running.slurm("exec", IN, job, "--", "sh", "-c", "echo is in; sleep 600"));
        streams.add(Running.slurm("logs", "-f", IN, job));
      }
      streams.forEach(stream -> stream.expect("is "));
      assertThat(mistake("exec", IN, job, "--", "true")).contains("TooManyRequests", "5 shells");
      assertThat(slurm("submit", IN, "--wait", "--wrap", "exit 4").exitCode()).isEqualTo(4);
    } finally {
      streams.forEach(Running::close);
    }
    await()
        .atMost(Job.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .until(
            () ->
                !Sandbox.login("squeue", "--steps", "--user=userb", "--format=%j")
                    .ok()
                    .contains("slipway-visit"));
    assertThat(slurm("exec", IN, job, "--", "echo", "again").ok()).isEqualTo("again");
  }

  @Test
  void topShowsEachRanksPlaceAndUse() throws IOException {
    String directory = new Job(NAMESPACE, job).status().directory();
    Sandbox.loginAs("userb", "touch", directory + "/busy").ok();
    String json = slurm("top", IN, job, "-o", "json").ok();
    Sandbox.loginAs("userb", "rm", directory + "/busy").ok();
    JsonNode ranks = new ObjectMapper().readTree(json).get("ranks");
    assertThat(ranks).map(rank -> rank.get("rank").asInt()).containsExactly(0, 1);
    assertThat(ranks.at("/1/cpuMillicores").asInt())
        .isGreaterThan(ranks.at("/0/cpuMillicores").asInt());
    assertThat(slurm("top", IN, job).ok())
        .matches(
            "RANK +ROLE +NODE +CPUS +GPUS +CPU\\(cores\\) +MEMORY\\(bytes\\)(\n\\d +<none> +node\\d +[\\d,-]+ +\\d +\\d+m +[1-9]\\d*Mi){2}");
  }

  @Test
  void signalsReachEveryRankAndNoVisitor() throws IOException {
    try (Running visitor = Running.slurm("exec", IN, job, "--", "cat")) {
      visitor.type("before\n");
      visitor.expect("before");
      slurm("signal", IN, job, "sigusr2").ok();
      Plugin.awaitLog(NAMESPACE, job, "rank 0 heard USR2", "rank 1 heard USR2");
      visitor.type("after\n");
      visitor.expect("after");
    }
    assertThat(mistake("signal", IN, job, "USR9")).contains("\"USR9\" is not a signal");
  }

  @Test
  void manyConnectionsReachTheNodeWithNoPortOnTheLoginNodeAndItsLoopbackToo() {
    String blob = new Job(NAMESPACE, job).status().directory() + "/blob";
    String sum = Sandbox.loginAs("userb", "md5sum", blob).ok().substring(0, 32);
    String fetches = "for i in $(seq 8); do curl -s -m 100 http://$0/blob | md5sum & done; wait";
    try (Running forward =
        Running.slurm("port-forward", IN, job, "--rank=1", ":" + (PORT + 1), ":" + PORT, ":9")) {
      forward.expect("-> 9\n");
      List<String> local =
          Pattern.compile("127.0.0.1:\\d+")
              .matcher(forward.output())
              .results()
              .map(found -> found.group())
              .toList();
      assertThat(Sandbox.run("sh", "-c", fetches, local.get(0)).ok().lines())
          .hasSize(8)
          .allMatch(line -> line.startsWith(sum));
      assertThat(Sandbox.loginAs("root", "ss", "-Hltne").ok())
          .contains(":22")
          .doesNotContain("uid:42002");
      assertThat(Sandbox.run("sh", "-c", fetches, local.get(1)).ok().lines())
          .hasSize(8)
          .allMatch(line -> line.startsWith(sum));
      assertThat(Sandbox.run("curl", "-sm60", "http://" + local.get(2)).exitCode()).isNotZero();
      forward.expect("nothing listens on port 9");
    }
  }
}
