package dev.slipway.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.e2e.Sandbox.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitOpsIT {
  private static final YAMLMapper YAML = new YAMLMapper();
  private static final String WAIT = "command: [sh, -c, 'until [ -e go ]; do sleep 0.2; done']";

  /** Helm 4 waits with kstatus, the library that Flux judges health by. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Pending   | Progressing | InProgress | command: [id], envFrom: [{secretRef: {name: absent}}]",
        "Queued    | Progressing | InProgress | command: [id], sbatchArgs: [--begin=now+1hour]",
        "Running   | Progressing | InProgress | " + WAIT,
        "Suspended | Suspended   | Current    | command: [id], suspend: true",
        "Succeeded | Healthy     | Current    | command: [id]",
        "Failed    | Degraded    | Failed     | command: [sh, -c, exit 3]"
      })
  void argoCdAndKstatusReadEachPhase(
      Phase phase, String health, String kstatus, String spec, @TempDir Path chart)
      throws IOException {
    String job = Job.run("health", "{" + spec + "}").name();
    try {
      new Job("default", job).reaches(phase);
      assertThat(argoHealth("SlurmJob", get("slurmjob", job))).isEqualTo(health);

      Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: j, version: 1.0.0}");
      Files.writeString(
          Files.createDirectory(chart.resolve("templates")).resolve("job.yaml"),
          "apiVersion: slipway.dev/v1alpha1\nkind: SlurmJob\nmetadata: {name: %s}\nspec: {%s}"
              .formatted(job, spec));
      String timeout = kstatus.equals("Current") ? "--timeout=60s" : "--timeout=4s";
      Result waited =
          Sandbox.run(
              "helm",
              "install",
              job,
              chart.toString(),
              "--take-ownership",
              "--wait=watcher",
              timeout);
      if (kstatus.equals("Current")) {
        waited.ok();
      } else {
        assertThat(waited.stderr()).contains("status: " + kstatus);
      }
    } finally {
      Sandbox.kubectl("delete", "slurmjob", job, "--wait=false").ok();
    }
  }

  @Test
  void argoCdReadsAClusterAndWhatTheOperatorHasNotSeen() throws IOException {
    Sandbox.kubectl("wait", "--for=condition=Ready", "slurmcluster/sandbox").ok();
    JsonNode cluster = get("slurmcluster", "sandbox");
    assertThat(argoHealth("SlurmCluster", cluster)).isEqualTo("Healthy");
    cluster.at("/status/conditions").forEach(c -> ((ObjectNode) c).put("status", "False"));
    assertThat(argoHealth("SlurmCluster", cluster)).isEqualTo("Degraded");
    JsonNode fresh = YAML.readTree("metadata: {generation: 1}");
    assertThat(argoHealth("SlurmCluster", fresh)).isEqualTo("Progressing");
    assertThat(argoHealth("SlurmJob", fresh)).isEqualTo("Progressing");
  }

  @Test
  void theWorkflowsStepMeetsItsOwnCondition() throws IOException {
    JsonNode step =
        YAML.readTree(new File("deploy/gitops/argo-workflow.yaml")).at("/spec/templates/0");
    String manifest = step.at("/resource/manifest").asText();
    String job =
        Sandbox.kubectlWithInput(manifest, "create", "-f-", "-ojsonpath={.metadata.name}").ok();
    SlurmJobStatus ended = new Job("default", job).reaches(SlurmJobStatus::finished);
    String[] condition = step.at("/resource/successCondition").asText().split(" == ");
    assertThat(get("slurmjob", job).at("/" + condition[0].replace('.', '/')).asText())
        .isEqualTo(condition[1]);
    String output = step.at("/outputs/parameters/0/valueFrom/jsonPath").asText();
    assertThat(Sandbox.kubectl("get", "slurmjob", job, "-ojsonpath=" + output).ok())
        .isEqualTo(ended.directory());
  }

  @Test
  void anExportedJobDoesNotRunAgainUntilItsSpecIsEdited() {
    Job job = Job.run("exported", "command: [echo, first-run]");
    String id = job.succeeds().jobId();
    String exported = Sandbox.kubectl("get", "slurmjob", job.name(), "-oyaml").ok();

    Sandbox.kubectlWithInput(exported, "replace", "--force", "-f-").ok();
    assertThat(job.waitsFor("AlreadyRan").jobId()).isEqualTo(id);
    assertThat(Plugin.slurm("logs", "-n", "default", "-f", job.name()).ok()).contains("first-run");
    assertThat(Plugin.slurm("ls", "-n", "default", job.name() + ":").ok()).contains("logs");

    Sandbox.kubectlWithInput(
            exported.replace("first-run", "second-run"), "replace", "--force", "-f-")
        .ok();
    assertThat(job.succeeds().jobId()).isNotEqualTo(id);
    assertThat(job.output()).endsWith("second-run");
  }

  private static JsonNode get(String kind, String name) throws IOException {
    return YAML.readTree(Sandbox.kubectl("get", kind, name, "-oyaml").ok());
  }

  private static String argoHealth(String kind, JsonNode object) throws IOException {
    String check =
        YAML.readTree(new File("deploy/gitops/argocd-cm.yaml"))
            .at("/data/resource.customizations.health.slipway.dev_" + kind)
            .asText();
    return Sandbox.run(
            "lua5.4",
            "-e",
            "obj = %s print((function() %s end)().status)".formatted(lua(object), check))
        .ok();
  }

  private static String lua(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(GitOpsIT::lua).collect(joining(",", "{", "}"));
    }
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(field -> "[ [==[%s]==] ] = %s".formatted(field.getKey(), lua(field.getValue())))
          .collect(joining(",", "{", "}"));
    }
    return value.isTextual() ? "[==[" + value.asText() + "]==]" : value.asText();
  }
}
