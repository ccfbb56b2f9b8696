package dev.slipway.translate;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.Build;
import dev.slipway.api.Checkpoint;
import dev.slipway.api.NodeCheck;
import dev.slipway.api.Restart;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.slurm.BatchScript;
import dev.slipway.slurm.SbatchOption;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** The init's launch file: the part of the spec that concerns the job's program and the tasks. */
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

  /** A step's tasks are no children of the script, whose own CPU time would then mislead. */
  private static final Pattern STARTS_STEPS =
      Pattern.compile("(?m)^[^#\n]*\\b(srun|mpirun|mpiexec)\\b");

  private LaunchFileWriter() {}

  /** For an init container, which is only started. */
  static String ofInitContainer(SlurmJobSpec spec) {
    return workload(spec).put("terminationGraceSeconds", spec.graceSeconds()).toPrettyString();
  }

  private static ObjectNode workload(SlurmJobSpec spec) {
    ObjectNode launch = JSON.<ObjectNode>valueToTree(spec).retain(FIELDS);
    return spec.runsEntryPoint() ? launch.put("entryPoint", true) : launch;
  }

  static ObjectNode restart(@Nullable Restart restart) {
    return restart == null
        ? JSON.createObjectNode()
        : JSON.<ObjectNode>valueToTree(restart).put("limit", restart.most());
  }

  static ObjectNode of(
      SlurmJobSpec spec,
      @Nullable BatchScript script,
      List<SbatchOption> options,
      Site site,
      @Nullable SpareNodes spares,
      String setup) {
    ObjectNode launch = workload(spec);
    int grace = spec.graceSeconds();
    Checkpoint checkpoint = spec.checkpoint();
    if (checkpoint != null) {
      launch
          .putObject("checkpoint")
          .put("signal", checkpoint.signalName())
          .put("orElse", checkpoint.signal() == null ? "USR1" : null)
          .put("beforeSeconds", checkpoint.leadSeconds())
          .removeNulls();
      // The init kills a grace period after any SIGTERM, so that period must cover the lead.
      grace =
          checkpoint.signalName().equals("TERM")
              ? Math.max(grace, checkpoint.leadSeconds())
              : grace;
    }
    Restart restart = spec.restart();
    if (restart != null) {
      launch.set("restart", restart(restart));
    }
    ObjectNode job =
        launch
            .putObject("job")
            .put("init", site.initDir())
            .put("slurmCluster", site.cluster().required() ? site.cluster().name() : null)
            .put("exclude", RequestOptions.valueOf(options, "exclude"));
    if (script != null) {
      job.putObject("script").put("countsCpu", !STARTS_STEPS.matcher(script.text()).find());
    }
    if (spares != null) {
      job.put("nodes", spares.nodes()).put("tasks", spares.tasks());
    }
    if (spec.runsPerElement()) {
      job.put("perElement", true);
    }
    Build build = spec.build();
    if (build != null) {
      job.putObject("build")
          .put("script", build.script().replace("\r\n", "\n"))
          .put("setupDigest", DigestUtils.sha256Hex(site.rules().setup() + "\0" + setup))
          .set("inputs", JSON.valueToTree(build.inputs()));
    }
    NodeCheck check = spec.nodeCheck();
    if (check != null) {
      job.set(
          "nodeCheck", JSON.<ObjectNode>valueToTree(check).put("timeoutSeconds", check.seconds()));
    }
    job.removeNulls();
    return launch.put("terminationGraceSeconds", grace);
  }
}
