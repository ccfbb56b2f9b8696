package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A batch/v1 Job in the sandbox, as its owner sees it. Closing it deletes it. */
record KubeJob(String namespace, String name) implements AutoCloseable {
  KubeJob(String name) {
    this("default", name);
  }

  /** Creates a Job from the YAML of its spec, in which IMAGE is BusyBox. */
  static KubeJob run(String namespace, String name, String spec) {
    Sandbox.apply(
            "apiVersion: batch/v1\nkind: Job\nmetadata: {namespace: %s, name: %s}\nspec:\n%s"
                .formatted(
                    namespace, name, spec.replace("IMAGE", "registry:5000/busybox").indent(2)))
        .ok();
    return new KubeJob(namespace, name);
  }

  static KubeJob named(String stem) {
    return new KubeJob(Job.unique(stem));
  }

  /** Applies an example, and returns the Job of that name in it. */
  static KubeJob example(String file, String name) {
    Sandbox.kubectl("replace", "--force", "-f", "examples/" + file).ok();
    return new KubeJob(name);
  }

  /**
   * Runs a shell script in BusyBox. The fields of the Job's spec and the annotation are YAML in
   * flow style.
   */
  KubeJob create(String fields, String annotation, String script) {
    Sandbox.kubectlWithInput(
            """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: %s, annotations: {slipway.dev/spec: %s}}
            spec: {%s, managedBy: slipway.dev/operator, template: {spec: {
              restartPolicy: Never, terminationGracePeriodSeconds: 1,
              containers: [{name: main, image: %s, command: [sh, -c, %s]}]}}}
            """
                .formatted(
                    name, new TextNode(annotation), fields, Sandbox.image(), new TextNode(script)),
            "create",
            "-f",
            "-")
        .ok();
    return this;
  }

  Job slurmJob() {
    Job job = new Job(namespace, name);
    Job.until(
        name + " has its SlurmJob",
        () -> Optional.ofNullable(job.resource().get()),
        Optional::isPresent);
    return job;
  }

  Resource<io.fabric8.kubernetes.api.model.batch.v1.Job> resource() {
    return Sandbox.client().batch().v1().jobs().inNamespace(namespace).withName(name);
  }

  /** Waits for a status, but gives up as soon as the Job has ended in another. */
  JobStatus reaches(Predicate<JobStatus> wanted) {
    JobStatus status =
        Job.until(
            name,
            () -> resource().require().getStatus(),
            wanted.or(
                seen ->
                    condition(seen, "Complete").isPresent()
                        || condition(seen, "Failed").isPresent()));
    assertThat(status).matches(wanted);
    return status;
  }

  JobStatus completes() {
    return reaches(status -> condition(status, "Complete").isPresent());
  }

  /** Returns the failure's message. */
  String fails(String reason) {
    JobCondition failed =
        condition(reaches(status -> condition(status, "Failed").isPresent()), "Failed")
            .orElseThrow();
    assertThat(failed.getReason()).as(failed.getMessage()).isEqualTo(reason);
    return failed.getMessage();
  }

  static Optional<JobCondition> condition(JobStatus status, String type) {
    return status.getConditions().stream()
        .filter(
            condition -> condition.getType().equals(type) && condition.getStatus().equals("True"))
        .findFirst();
  }

  List<String> events(String reason) {
    return Job.events(resource().require(), reason);
  }

  void patch(String json) {
    resource().patch(PatchContext.of(PatchType.JSON_MERGE), json);
  }

  @Override
  public void close() {
    resource().delete();
    new Job(namespace, name).vanishes();
  }
}
