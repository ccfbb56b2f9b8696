package dev.slipway.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.Documents;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusPageTest {
  @Test
  void aJobShowsItsAttemptsAndWhatItUsedOfWhatItAskedFor() {
    List<JsonNode> documents =
        Documents.readYaml(
            """
            metadata: {name: train}
            spec: {nodes: 2, cpusPerTask: 4, memoryPerNode: 8Gi}
            status:
              {phase: Running, nodeList: n2, jobId: "7", cluster: east, partition: gpu, restarts: 1, timeLimit: "02:00:00",
               usage: {cpuSeconds: 900, peakMemoryBytes: 220200960, gpuSeconds: 0}}
            ---
            attempts:
              - {number: 0, cause: Error, exitCode: 3, rank: 1, node: n1, nodeList: n1, startTime: "2030-01-01T08:00:00Z", endTime: "2030-01-01T08:02:00Z"}
              - {number: 1, waitSeconds: 4, nodeList: n2, startTime: "2030-01-01T08:05:00Z"}
            """,
            "test");

    assertThat(
            new StatusPage(
                documents.get(0), documents.get(1), Instant.parse("2030-01-01T08:08:00Z")))
        .hasToString(
            """
            Job:     train
            State:   Running on n2
            Slurm:   job 7 on east, partition gpu

            ATTEMPT   CAUSE       EXIT CODE   RANK     NODE     NODES   STARTED                DURATION   LOST
            0         Error       3           1        n1       n1      2030-01-01T08:00:00Z   00:02:00   00:03:04
            1         (running)   <none>      <none>   <none>   n2      2030-01-01T08:05:00Z   00:03:00   <none>

            RESOURCE   USED                             ASKED FOR
            Time       00:05:00                         02:00:00 for each attempt
            CPU        00:15:00 (3.0 CPUs on average)   nodes 2, cpusPerTask 4
            Memory     210Mi at most in one task        memoryPerNode 8Gi
            GPU        00:00:00                         <none>
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "'{}', 365-00:00:00, <none>",
    "'{}', UNLIMITED, <none>",
    "'{timeLimit: 365-0}', 365-00:00:00, 365-00:00:00 for each attempt"
  })
  void timeIsThatOfAllAttemptsAndSlurmsYearIsNoLimit(String spec, String limit, String asked) {
    List<JsonNode> documents =
        Documents.readYaml(
            """
            spec: %s
            status: {phase: Succeeded, restarts: 1, timeLimit: "%s"}
            ---
            attempts:
              - {number: 0, startTime: "2030-01-01T08:00:00Z", endTime: "2030-01-01T08:00:23Z"}
              - {number: 1, startTime: "2030-01-01T08:01:00Z", endTime: "2030-01-01T08:01:14Z"}
            """
                .formatted(spec, limit),
            "test");

    assertThat(new StatusPage(documents.get(0), documents.get(1), Instant.EPOCH).toString())
        .endsWith("Time       00:00:37   " + asked + "\n");
  }
}
