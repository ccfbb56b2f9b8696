package dev.slipway.e2e;

import static dev.slipway.e2e.ReleasedPlugin.FRAMES;
import static dev.slipway.e2e.ReleasedPlugin.JSON;
import static dev.slipway.e2e.ReleasedPlugin.UPGRADE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The released plugin's requests get the answers that it depends on. Add to them; change none. */
@Execution(ExecutionMode.SAME_THREAD)
class ReleasedPluginIT {
  private static final int PORT = 30_000 + new Random().nextInt(2000);
  private static final String MANIFEST =
      """
      {"apiVersion": "slipway.dev/v1alpha1", "kind": "SlurmJob", "metadata": {"name": "trial"},
       "spec": {"command": ["hostname"]}}
      """;

  private static Job job;

  @BeforeAll
  static void startJob() {
    job =
        Job.run(
            "released-plugin",
            """
            command:
            - bash
            - -c
            - |
              mkdir out; printf weights >out/model; touch -d @1000 out/model out
              (trap '' USR2; exec socat TCP-LISTEN:%d,fork,reuseaddr PIPE) &
              trap 'touch signalled' USR2
              until (: </dev/tcp/127.0.0.1/%1$d) 2>/dev/null; do sleep 0.2; done
              echo ready
              while :; do sleep 600 & wait $!; done 2>/dev/null
            """
                .formatted(PORT));
    job.prints("ready", 1);
  }

  @AfterAll
  static void deleteJob() {
    job.delete();
  }

  private static JsonNode ask(String method, String target, String body) throws IOException {
    try (var request = new ReleasedPlugin(method, target, JSON, body)) {
      JsonNode answer = request.json();
      assertThat(request.response().getCode()).as(answer.toString()).isLessThan(300);
      return answer;
    }
  }

  private static List<String> stream(String target) throws IOException {
    try (var request = new ReleasedPlugin("GET", target, FRAMES)) {
      return request.rest();
    }
  }

  @Test
  void logsAreChosenByRankAttemptAndTail() throws IOException {
    assertThat(stream(job.name() + "/log?follow=false&rank=0&attempt=0&tail=1&prefix=false"))
        .containsExactly("DATA ready\n", "EXIT 0");
  }

  @Test
  void logsFollowOneElementOfAnArrayToItsEnd() throws IOException {
    Job array =
        Job.run(
            "released-array", "{array: {indices: 0-1}, command: [printenv, SLURM_ARRAY_TASK_ID]}");

    List<String> frames = stream(array.name() + "/log?follow=true&index=1&prefix=false");

    assertThat(frames).hasSize(2).endsWith("EXIT 0");
    assertThat(frames.get(0)).startsWith("DATA ").endsWith("\n1\n");
    array.delete();
  }

  @Test
  void cpGetsAFolderAndResumesInAFile() throws IOException {
    assertThat(stream(job.name() + "/files?path=out"))
        .containsExactly(
            "TOTAL 7", "ENTRY FOLDER 0 1000 ", "ENTRY FILE 7 1000 model", "DATA weights", "EXIT 0");
    assertThat(stream(job.name() + "/files?path=out&from=3%20FILE%207%201000%20model"))
        .containsExactly("DATA ghts", "EXIT 0");
  }

  @Test
  void execCarriesInputBothOutputsAndTheExitCode() throws IOException {
    String command = "command=sh&command=-c&command=cat%3B%20echo%20e%20%3E%262%3B%20exit%207";
    try (var exec = new ReleasedPlugin("POST", job.name() + "/exec?rank=0&" + command, UPGRADE)) {
      exec.send("PING", "");
      exec.send("DATA", "typed\n");
      exec.send("END_OF_INPUT", "");

      assertThat(exec.rest()).containsExactlyInAnyOrder("DATA typed\n", "STDERR e\n", "EXIT 7");
    }
  }

  @Test
  void execGetsATerminalOfTheSizeAskedFor() throws IOException {
    String query = "/exec?command=stty&command=size&term=xterm&size=91%2033";
    try (var exec = new ReleasedPlugin("POST", job.name() + query, UPGRADE)) {
      exec.send("PING", "");

      List<String> frames = exec.rest();
      assertThat(frames).endsWith("EXIT 0");
      assertThat(frames.get(0)).startsWith("DATA ").contains("33 91");
    }
  }

  @Test
  void portForwardCarriesAConnection() throws IOException {
    try (var tunnel = new ReleasedPlugin("POST", job.name() + "/portforward?rank=0", UPGRADE)) {
      tunnel.send("PING", "");
      assertThat(line(tunnel)).isEqualTo("ready\n");

      tunnel.send("DATA", "open 1 " + PORT + "\n");
      tunnel.send("DATA", "data 1 eA==\n");
      assertThat(line(tunnel)).isEqualTo("data 1 eA==\n");
    }
  }

  private static String line(ReleasedPlugin tunnel) throws IOException {
    ReleasedPlugin.Frame frame = tunnel.next();
    assertThat(frame.kind()).as(frame.text()).isEqualTo("DATA");
    return frame.text().endsWith("\n") ? frame.text() : frame.text() + line(tunnel);
  }

  @Test
  void topListsEachRankWithItsUsage() throws IOException {
    JsonNode rank = ask("GET", job.name() + "/top", "").at("/ranks/0");

    assertThat(rank.path("rank").asText()).isEqualTo("0");
    assertThat(rank.path("node").asText()).isEqualTo(job.status().nodeList());
    assertThat(rank.path("cpus").asText()).matches("\\d.*");
    assertThat(rank.path("memoryBytes").asLong()).isPositive();
    assertThat(rank.fieldNames()).toIterable().contains("role", "gpus", "cpuMillicores");
  }

  @Test
  void signalReachesTheWorkload() throws IOException {
    JsonNode answer = ask("POST", job.name() + "/signal?signal=USR2&batch=false", "");

    assertThat(answer.path("message").asText()).contains("USR2");
    String directory = job.status().directory();
    Job.until("the trap", () -> Job.shell("ls " + directory), files -> files.contains("signalled"));
  }

  @Test
  void cancelEndsAJob() throws IOException {
    Job queued =
        Job.run("released-cancel", "{command: [hostname], sbatchArgs: [--begin=now+3600]}");
    queued.waitsFor("BeginTime");

    assertThat(ask("POST", queued.name() + "/cancel", "").path("message").asText()).isNotEmpty();

    queued.fails("Cancelled");
    queued.delete();
  }

  @Test
  void checkAndRenderDescribeAManifest() throws IOException {
    JsonNode test = ask("POST", "trial/check?mode=test", MANIFEST);
    assertThat(test.path("accepted").asBoolean()).as(test.toString()).isTrue();
    assertThat(test.path("name").asText()).isEqualTo("trial");
    assertThat(test.path("message").asText()).isNotEmpty();

    JsonNode render = ask("POST", "trial/check?mode=render", MANIFEST);
    assertThat(render.at("/command/0").asText()).isEqualTo("sbatch");
    assertThat(render.path("files").properties())
        .anyMatch(file -> file.getValue().asText().startsWith("#!"));
  }

  @Test
  void doctorListsItsFindings() throws IOException {
    assertThat(ask("POST", "doctor/check?mode=doctor&cluster=sandbox", "").path("findings"))
        .isNotEmpty()
        .allMatch(finding -> finding.path("ok").isBoolean())
        .allMatch(finding -> finding.path("check").isTextual() && finding.has("detail"));
  }

  /** Without the header, the plugin says that the aggregated API is not installed. */
  @Test
  void aRefusalIsMarkedAsTheOperatorsOwn() throws IOException {
    try (var request = new ReleasedPlugin("GET", "absent/log?follow=false", FRAMES)) {
      assertThat(request.response().getCode()).isEqualTo(404);
      assertThat(request.response().containsHeader("Slipway-Api")).isTrue();
      JsonNode status = request.json();
      assertThat(status.path("reason").asText()).isEqualTo("NotFound");
      assertThat(status.path("message").asText()).contains("absent");
    }
  }
}
