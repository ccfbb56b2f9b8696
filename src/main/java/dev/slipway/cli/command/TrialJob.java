package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.follow.JobWatch;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Interruption;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The tiny job on two nodes with which {@code doctor --job} proves the whole path. */
final class TrialJob {
  /** A site's plugin may take --requeue away in silence, which only a job can see. */
  private static final String SETUP =
      "export REQUEUE=$(scontrol show job \"$SLURM_JOB_ID\" 2>/dev/null | grep -o 'Requeue=[01]')";

  private static final int NOT_REQUEUEABLE = 77;

  private TrialJob() {}

  /** Runs it with these further fields, removes it, and returns its findings. */
  static List<ObjectNode> run(Jobs jobs, Map<String, String> fields, Duration timeout)
      throws IOException, InterruptedException {
    JsonNode created = jobs.create(manifest(fields), false);
    String name = created.at("/metadata/name").asText();
    try (Interruption unused = new Interruption(() -> jobs.delete(name))) {
      return findings(new JobWatch(jobs, created).untilFinished(timeout).path("status"));
    } catch (PluginException e) {
      return List.of(
          finding(
              "job",
              String.valueOf(e.getMessage()),
              "give a longer --timeout, or a --partition with two idle nodes"));
    } finally {
      jobs.delete(name);
    }
  }

  private static JsonNode manifest(Map<String, String> fields) {
    ObjectNode job = Jobs.manifest();
    job.putObject("metadata").put("generateName", "doctor-");
    ObjectNode spec =
        job.putObject("spec")
            .put("nodes", 2)
            .put("tasksPerNode", 1)
            .put("timeLimit", "10m")
            .put("setup", SETUP);
    spec.putArray("command")
        .add("sh")
        .add("-c")
        .add("[ \"$REQUEUE\" != Requeue=0 ] || exit " + NOT_REQUEUEABLE);
    fields.forEach(spec::put);
    return job;
  }

  static List<ObjectNode> findings(JsonNode status) {
    ObjectNode ran =
        finding(
            "job",
            "job %s ran on %s"
                .formatted(status.path("jobId").asText(), status.path("nodeList").asText()),
            "");
    if (status.path("phase").asText().equals("Succeeded")) {
      return List.of(ran);
    }
    if (status.path("exitCode").asInt() == NOT_REQUEUEABLE) {
      return List.of(
          ran,
          finding(
              "requeue",
              "jobs cannot be requeued here (Slurm: Requeue=0)",
              "ask the site to allow --requeue; until then jobs run, but cannot be suspended or go back to the queue"));
    }
    String message = status.path("message").asText();
    return List.of(finding("job", message, fix(status.path("reason").asText(), message)));
  }

  private static String fix(String reason, String message) {
    if (reason.equals("Rejected")) {
      return "give a --partition and --account that allow two nodes";
    }
    if (message.contains("noexec")) {
      return "set spec.stateDir to a shared file system that is not mounted noexec";
    }
    if (message.contains("slipway-init")) {
      return "add an init that fits those nodes to the operator's image; see docs/install.md";
    }
    if (message.contains("is not on the PATH")) {
      return "add the `module load` for that runtime to the SlurmCluster's spec.setup";
    }
    if (message.contains("left no record")) {
      return "the compute nodes may not share the state directory: set spec.stateDir to a file system that they can all write";
    }
    return "see docs/troubleshooting.md under " + reason;
  }

  /** One that has no fix is no failure. */
  private static ObjectNode finding(String check, String detail, String fix) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("check", check)
        .put("ok", fix.isEmpty())
        .put("detail", detail)
        .put("fix", fix);
  }
}
