package dev.slipway.e2e;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.run.JobDirectory;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A SlurmJob in the sandbox, as its owner sees it. */
record Job(String namespace, String name) {
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));

  /** A name that no other test or earlier run has. */
  static String unique(String stem) {
    return stem + "-" + UUID.randomUUID().toString().substring(0, 6);
  }

  static Job named(String stem) {
    return new Job("default", unique(stem));
  }

  /** Creates a job from the YAML of its spec. */
  static Job run(String stem, String spec) {
    return named(stem).create(spec);
  }

  /** Applies an example afresh, and returns the job of that name in it. */
  static Job example(String file, String name) {
    Sandbox.kubectl("delete", "--ignore-not-found", "-f", "examples/" + file).ok();
    Sandbox.kubectl("apply", "-f", "examples/" + file).ok();
    return new Job("default", name);
  }

  static <T> T until(String what, Callable<T> read, Predicate<T> done) {
    return await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(300))
        .atMost(PATIENCE)
        .ignoreException(KubernetesClientException.class)
        .until(read, done);
  }

  static String shell(String script) {
    return Sandbox.login("bash", "-c", script).ok();
  }

  Job in(String otherNamespace) {
    return new Job(otherNamespace, name);
  }

  String manifest(String spec) {
    return "apiVersion: slipway.dev/v1alpha1\nkind: SlurmJob\nmetadata: {namespace: %s, name: %s}\nspec:\n%s"
        .formatted(namespace, name, spec.indent(2));
  }

  /** Sends the manifest as it is written, and not as our own classes would write it. */
  Job create(String spec) {
    try {
      Sandbox.client()
          .raw(
              "/apis/slipway.dev/v1alpha1/namespaces/"
                  + namespace
                  + "/slurmjobs?fieldValidation=Strict",
              "POST",
              new YAMLMapper().readTree(manifest(spec)).toString());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  Resource<SlurmJob> resource() {
    return Sandbox.client().resources(SlurmJob.class).inNamespace(namespace).withName(name);
  }

  SlurmJobStatus status() {
    return resource().require().status();
  }

  /** Waits for a status, but gives up as soon as the job has ended in another. */
  SlurmJobStatus reaches(Predicate<SlurmJobStatus> wanted) {
    SlurmJobStatus status = until(name, this::status, wanted.or(SlurmJobStatus::finished));
    assertThat(status).matches(wanted);
    return status;
  }

  SlurmJobStatus reaches(Phase phase) {
    return reaches(status -> status.phase() == phase);
  }

  SlurmJobStatus waitsFor(String reason) {
    return reaches(status -> reason.equals(status.reason()));
  }

  SlurmJobStatus succeeds() {
    return reaches(Phase.Succeeded);
  }

  SlurmJobStatus fails(String reason) {
    return reaches(status -> status.phase() == Phase.Failed && reason.equals(status.reason()));
  }

  /** Waits until status shows the job started, and its tasks have printed a text so many times. */
  String prints(String text, int times) {
    String directory = reaches(Job::showsItsTasks).directory();
    Predicate<String> printed = logs -> logs.split(Pattern.quote(text), -1).length > times;
    until(
        name + " prints " + text,
        () -> logs(directory),
        printed.or(logs -> status().phase() == Phase.Failed));
    String logs = logs(directory);
    assertThat(logs).as("%s in %s", text, status()).matches(printed, "is printed");
    return logs;
  }

  private static boolean showsItsTasks(SlurmJobStatus status) {
    return status.array() == null ? status.nodeList() != null : status.array().running() != null;
  }

  /** Every task's output, in the order of the files' names. */
  String logs() {
    return logs(status().directory());
  }

  static String logs(String directory) {
    return Sandbox.login(
            "bash",
            "-c",
            "find \"$0/logs\" -name 'rank-*' -print0 | sort -z | xargs -0r cat",
            directory)
        .stdout();
  }

  /** Slipway's own files of the run. */
  String records() {
    return JobDirectory.at(reaches(status -> status.directory() != null).directory()).records();
  }

  String output() {
    return Sandbox.login("cat", status().outputPath()).ok();
  }

  /** What scontrol shows. */
  String inSlurm() {
    return Sandbox.login(
            "scontrol", "show", "job", reaches(status -> status.jobId() != null).jobId())
        .ok();
  }

  /** Each as "reason: message", once there is one with this reason. */
  List<String> events(String reason) {
    return events(resource().require(), reason);
  }

  static List<String> events(HasMetadata object, String reason) {
    ObjectMeta metadata = object.getMetadata();
    return until(
        metadata.getName() + " has the event " + reason,
        () ->
            Sandbox.client()
                .v1()
                .events()
                .inNamespace(requireNonNullElse(metadata.getNamespace(), "default"))
                .withField("involvedObject.uid", metadata.getUid())
                .list()
                .getItems()
                .stream()
                .map((Event event) -> event.getReason() + ": " + event.getMessage())
                .toList(),
        events -> events.stream().anyMatch(event -> event.startsWith(reason + ":")));
  }

  void patch(String json) {
    resource().patch(PatchContext.of(PatchType.JSON_MERGE), json);
  }

  void suspend(boolean suspend) {
    patch("{\"spec\": {\"suspend\": " + suspend + "}}");
  }

  void delete() {
    resource().delete();
    vanishes();
  }

  void vanishes() {
    until(name + " is gone", () -> Optional.ofNullable(resource().get()), Optional::isEmpty);
  }
}
