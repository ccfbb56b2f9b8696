package dev.slipway.translate;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.Checkpoint;
import dev.slipway.api.SlurmJobSpec;
import java.util.List;

/** The init's launch file: the part of the spec that concerns the tasks. */
final class LaunchFileWriter {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> FIELDS =
      List.of(
          "command",
          "args",
          "roles",
          "completesWith",
          "binding",
          "coordinator",
          "output",
          "watchdog");

  private LaunchFileWriter() {}

  static String of(SlurmJobSpec spec) {
    ObjectNode launch = JSON.<ObjectNode>valueToTree(spec).retain(FIELDS);
    if (spec.runsEntryPoint()) {
      launch.put("entryPoint", true);
    }
    int grace = spec.graceSeconds();
    Checkpoint checkpoint = spec.checkpoint();
    if (checkpoint != null) {
      launch
          .putObject("checkpoint")
          .put("signal", checkpoint.signalName())
          .put("beforeSeconds", checkpoint.leadSeconds());
      // The init kills a grace period after any SIGTERM, so that period must cover the lead.
      grace =
          checkpoint.signalName().equals("TERM")
              ? Math.max(grace, checkpoint.leadSeconds())
              : grace;
    }
    if (spec.restart() != null && spec.restart().keepsAllocation()) {
      launch.putObject("restart").put("inPlace", true);
    }
    return launch.put("terminationGraceSeconds", grace).toPrettyString() + "\n";
  }
}
