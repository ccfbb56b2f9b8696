package dev.slipway.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.ScriptedServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that wait for something to become of a job. */
class WaitingTest {
  private static final String NEW = "{\"metadata\": {\"name\": \"a\"}}";
  private static final String ALREADY_RAN =
      """
      {"metadata": {"name": "a", "annotations": {"slipway.dev/run-id": "0123456789abcdef"}}, \
      "spec": {"command": ["true"]}, "status": {"phase": "Pending", "reason": "AlreadyRan", \
      "exitCode": 3, "message": "It failed; kubectl slurm rerun runs it anew."}}""";

  @TempDir Path home;
  @AutoClose ScriptedServer server;

  @BeforeEach
  void makeServer() {
    server = new ScriptedServer(home);
  }

  @Test
  void waitEndsWithOneWhenItLearnsThatTheJobAlreadyRan() throws Exception {
    server.serve(NEW, change(ALREADY_RAN));

    Process wait = server.plugin("wait", "a");

    assertThat(wait.inputReader().readLine()).contains("Pending (AlreadyRan)", "rerun");
    assertThat(wait.waitFor()).isOne();
  }

  @Test
  void aJobThatAlreadyRanIsRunAnewWithoutItsRunId() throws Exception {
    server.serve(ALREADY_RAN, NEW);

    assertThat(server.plugin("rerun", "a").waitFor()).isZero();

    assertThat(server.queries.get(1))
        .endsWith("\"metadata\":{\"generateName\":\"a-\"},\"spec\":{\"command\":[\"true\"]}}");
  }

  private static String change(String job) {
    return "{\"type\": \"MODIFIED\", \"object\": " + job + "}\n";
  }
}
