package dev.slipway.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.ScriptedServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource({
    "Failed, Rejected, 1, ''",
    "Queued, Submitted, 0, a",
    "Pending, Throttled, 0, a",
    "Failed, Error, 0, a"
  })
  void submitFailsOnlyIfTheJobIsRefused(String phase, String reason, int exitCode, String printed)
      throws Exception {
    server.serve(NEW, change(job("a", "Pending", "Submitting")) + change(job("a", phase, reason)));

    Process submit = server.plugin("submit", "--parsable", "--wrap=true");

    assertThat(submit.getInputStream()).hasContent(printed);
    assertThat(submit.waitFor()).isEqualTo(exitCode);
  }

  @Test
  void waitForSeveralJobsReportsEachAndFailsIfOneDid() throws Exception {
    String failed = job("a", "Failed", "Error");
    String succeeded = job("b", "Succeeded", "Completed");
    server.serve("{\"items\": [" + failed + "," + succeeded + "]}", failed, succeeded);

    Process wait = server.plugin("wait", "-l", "study=depth");

    assertThat(wait.inputReader().lines())
        .containsExactly(
            "slurmjob.slipway.dev/a Failed (Error)",
            "slurmjob.slipway.dev/b Succeeded (Completed)");
    assertThat(wait.waitFor()).isOne();
    assertThat(server.queries.get(0)).endsWith("labelSelector=study=depth");
  }

  @Test
  void anEmptySelectorCancelsNothing() throws Exception {
    server.serve();

    assertThat(server.plugin("cancel", "-l", "").waitFor()).isOne();
    assertThat(server.queries).isEmpty();
  }

  private static String job(String name, String phase, String reason) {
    return "{\"metadata\": {\"name\": \"%s\"}, \"status\": {\"phase\": \"%s\", \"reason\": \"%s\"}}"
        .formatted(name, phase, reason);
  }

  private static String change(String job) {
    return "{\"type\": \"MODIFIED\", \"object\": " + job + "}\n";
  }
}
