package dev.slipway.operator.apiserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.Script;
import dev.slipway.api.SlurmJob;
import dev.slipway.kubejob.BatchJob;
import dev.slipway.kubejob.JobTranslation;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.operator.NamespaceSources;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.operator.logins.SelfService;
import dev.slipway.operator.service.GatewayRetries;
import dev.slipway.run.JobDirectory;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.sessions.Preflight;
import dev.slipway.site.sessions.Refusal;
import dev.slipway.translate.InvalidJob;
import dev.slipway.translate.Limits;
import dev.slipway.translate.MissingInput;
import dev.slipway.translate.Submission;
import dev.slipway.translate.Translation;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The subresource {@code check}: what would be sent for a manifest, and what the site would say.
 */
@Singleton
final class Checks {
  record Rendering(List<String> command, Map<String, String> files, List<String> warnings) {}

  record Acceptance(String name, boolean accepted, String message, List<String> warnings) {}

  /** A SlurmJob, and what there is to say of the Kubernetes Job that it may stand for. */
  private record Manifest(SlurmJob job, List<String> notes) {
    List<String> warnings(Submission submission) {
      return Stream.of(notes, submission.adjustments(), submission.warnings())
          .flatMap(List::stream)
          .toList();
    }
  }

  private final KubernetesClient client;
  private final AccessRegistry registry;
  private final Targets targets;
  private final SelfService selfService;
  private final GatewayRetries gateways;

  Checks(
      KubernetesClient client,
      AccessRegistry registry,
      Targets targets,
      SelfService selfService,
      GatewayRetries gateways) {
    this.gateways = gateways;
    this.selfService = selfService;
    this.client = client;
    this.registry = registry;
    this.targets = targets;
  }

  void serve(String namespace, String name, Exchange exchange) throws IOException {
    exchange.reply(
        switch (requireNonNullElse(exchange.text("mode"), "test")) {
          case "test" -> test(manifest(namespace, name, exchange));
          case "render" -> render(manifest(namespace, name, exchange));
          case "doctor" ->
              Map.of(
                  "findings",
                  new Doctor(
                          client, registry, selfService, gateways, trial(namespace, name, exchange))
                      .examine());
          case "gate" -> Map.of("program", Gate.text());
          case "info" ->
              Map.of("clusters", Offers.of(registry, namespace, exchange.text("cluster")));
          default ->
              throw new IllegalArgumentException("mode must be test, render, doctor, gate or info");
        });
  }

  /** Only the spec is the caller's: the namespace is the one that RBAC has judged. */
  private Manifest manifest(String namespace, String name, Exchange exchange) throws IOException {
    JsonNode body = exchange.body(JsonNode.class);
    if (!body.path("spec").isObject()) {
      throw new IllegalArgumentException("the manifest has no spec");
    }
    if (!body.path("kind").asText().equals("Job")) {
      return new Manifest(job(namespace, name, body.path("spec")), List.of());
    }
    if (!body.at("/spec/template/spec").isObject()) {
      throw new IllegalArgumentException("the Job has no spec.template.spec");
    }
    ObjectNode object = (ObjectNode) body;
    object
        .withObjectProperty("metadata")
        .put("namespace", namespace)
        .put("name", name)
        .put("uid", "UID");
    BatchJob batch =
        new BatchJob(client.getKubernetesSerialization().convertValue(object, Job.class));
    JobTranslation translation =
        new JobTranslation(batch, targets.entry(namespace, batch.cluster()).jobSite());
    return new Manifest(
        job(namespace, name, translation.spec()),
        translation.events().stream().map(JobEvent::message).toList());
  }

  private SlurmJob trial(String namespace, String name, Exchange exchange) {
    Map<String, Object> fields = new HashMap<>(Map.of("command", List.of("true")));
    for (String field : List.of("cluster", "partition", "account")) {
      Optional.ofNullable(exchange.text(field)).ifPresent(value -> fields.put(field, value));
    }
    return job(namespace, name, fields);
  }

  private SlurmJob job(String namespace, String name, Object spec) {
    SlurmJob job =
        client.getKubernetesSerialization().convertValue(Map.of("spec", spec), SlurmJob.class);
    job.setMetadata(new ObjectMetaBuilder().withNamespace(namespace).withName(name).build());
    return job;
  }

  private Rendering render(Manifest manifest) throws IOException {
    SlurmJob job = manifest.job();
    Submission submission;
    try {
      submission = translate(job);
    } catch (InvalidJob | MissingInput e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    String records = directory(job).records();
    Map<String, String> staged = new TreeMap<>();
    for (String name : List.of("batch", "launch.json", "script")) {
      byte[] bytes = submission.records().get(name);
      if (bytes != null) {
        staged.put(records + "/" + name, new String(bytes, UTF_8));
      }
    }
    List<String> command = new ArrayList<>(List.of("sbatch", "--parsable"));
    String arguments = new String(requireNonNull(submission.records().get("arguments")), UTF_8);
    command.addAll(List.of(arguments.substring(0, arguments.length() - 1).split("\0", -1)));
    return new Rendering(command, staged, manifest.warnings(submission));
  }

  private Acceptance test(Manifest manifest) throws IOException {
    SlurmJob job = manifest.job();
    String name = job.getMetadata().getName();
    try {
      Submission submission = translate(job);
      // Only a script is submitted from its working directory, which may be made only then.
      String directory =
          job.getSpec().script() == null
                  || submission.records().containsKey(Submission.MAKE_SUBMIT_DIR)
              ? "~"
              : workingDir(job);
      Preflight.Outcome outcome =
          preflight(job).testOnly(directory, submission.batch(), submission.options());
      return new Acceptance(name, outcome.ok(), outcome.words(), manifest.warnings(submission));
    } catch (InvalidJob | MissingInput | Refusal e) {
      if (e instanceof Refusal refusal && refusal.kind() == Refusal.Kind.BUSY) {
        throw refusal;
      }
      return new Acceptance(name, false, String.valueOf(e.getMessage()), List.of());
    }
  }

  private Submission translate(SlurmJob job) throws IOException {
    ClusterAccess entry = targets.entry(job);
    SiteFacts facts = Targets.facts(entry);
    String namespace = job.getMetadata().getNamespace();
    Script script = job.getSpec().script();
    if (job.getSpec().source() != null
        && script != null
        && script.path() != null
        && !script.path().matches("(?s)[/~$].*")) {
      throw new IllegalArgumentException(
          "a script in spec.source is read only when the job is created; to check it, use kubectl slurm submit --test-only");
    }
    byte[] fetched =
        script == null || script.path() == null
            ? null
            : preflight(job).readScript(workingDir(job), script.path(), Limits.SCRIPT_BYTES + 1);
    return Translation.of(
        job, entry.site(facts, directory(job)), new NamespaceSources(client, namespace), fetched);
  }

  private JobDirectory directory(SlurmJob job) throws IOException {
    return new JobDirectory(
        Targets.facts(targets.entry(job)).stateDir(),
        JobDirectory.key(job.getMetadata().getNamespace(), job.getMetadata().getName(), "RUN-ID"));
  }

  private Preflight preflight(SlurmJob job) {
    return new Preflight(Targets.login(targets.entry(job)).access());
  }

  private static String workingDir(SlurmJob job) {
    // A source is unpacked only for a job that is created.
    return job.getSpec().source() != null
        ? "~"
        : requireNonNullElse(job.getSpec().workingDir(), "~");
  }
}
