package dev.slipway.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.Documents;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class JobListTest {
  @Test
  void jobsAreListedNewestFirstWithTheirCommitsAndCommands() {
    JsonNode list =
        Documents.readYaml(
                """
                items:
                  - metadata: {name: old, creationTimestamp: "2030-01-01T07:00:00Z"}
                    spec: {tasks: 3, gpusPerTask: 1, script: {path: a.sh}, source: {git: {url: u}}}
                    status: {phase: Failed, user: lab, source: fedcba9876, startTime: "2030-01-01T07:00:00Z", completionTime: "2030-01-01T07:00:09Z"}
                  - metadata: {name: new, creationTimestamp: "2030-01-01T09:00:00Z"}
                    spec: {command: [sh, -c, "a\\nb"]}
                  - metadata:
                      name: train
                      creationTimestamp: "2030-01-01T08:00:00Z"
                      annotations: {slipway.dev/git-commit: "0123456789", slipway.dev/git-dirty: "true", slipway.dev/submitter: ada}
                    spec: {nodes: 2, gpusPerNode: 4, command: [python], args: [train.py]}
                    status: {phase: Running, user: lab, startTime: "2030-01-01T08:30:00Z"}
                """,
                "test")
            .get(0);

    assertThat(JobList.of(list, Instant.parse("2030-01-01T10:00:00Z")))
        .hasToString(
            """
            NAME    PHASE     ELAPSED    GPUS     SUBMITTER   COMMIT           COMMAND
            new     Pending   <none>     <none>   <none>      <none>           sh -c a b
            train   Running   01:30:00   8        ada         01234567-dirty   python train.py
            old     Failed    00:00:09   3        lab         fedcba98         (script)
            """);
  }
}
