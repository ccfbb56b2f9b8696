package dev.slipway.kubejob;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.Commitment;
import dev.slipway.lifecycle.RunId;
import dev.slipway.slurm.IndexSet;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Turns a Job into the SlurmJob that runs it. The API server judges the result, as it would a
 * user's.
 */
final class JobTranslation {
  private static final KubernetesSerialization FABRIC8 = new KubernetesSerialization();

  /** The most that a SlurmJob's restart.limit may be. */
  private static final int MOST_RESTARTS = 10_000;

  private final BatchJob job;
  private final ObjectNode spec = JsonNodeFactory.instance.objectNode();

  private JobTranslation(BatchJob job) {
    this.job = job;
  }

  /** The SlurmJob's spec. Throws {@link Unsupported}. */
  static ObjectNode spec(BatchJob job) {
    Section root =
        new Section("spec", FABRIC8.convertValue(job.object().getSpec(), JsonNode.class));
    JobTranslation translation = new JobTranslation(job);
    translation.translate(root);
    root.refuseTheRest();
    return SpecAnnotation.over(translation.spec, job.annotation(BatchJob.SPEC));
  }

  /** The SlurmJob's metadata, with the run id that the Job has or is about to be given. */
  static ObjectMeta metadata(BatchJob job) {
    ObjectMeta own = job.object().getMetadata();
    Map<String, String> labels = new TreeMap<>(template(job).getLabels());
    labels.putAll(own.getLabels());
    // Kueue has admitted the Job, and must not count it twice.
    labels.keySet().removeIf(name -> name.startsWith("kueue.x-k8s.io/"));
    SlurmJob slurmJob = new SlurmJob();
    slurmJob.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(own.getNamespace())
            .withName(own.getName())
            .withLabels(labels)
            .addToAnnotations(SlurmJob.RUN_SEED, job.uid())
            .addToAnnotations(SlurmJob.RUN_ID, job.annotation(SlurmJob.RUN_ID))
            .addNewOwnerReference()
            .withApiVersion("batch/v1")
            .withKind("Job")
            .withName(own.getName())
            .withUid(job.uid())
            .withController(true)
            .withBlockOwnerDeletion(true)
            .endOwnerReference()
            .build());
    Map<String, String> annotations = slurmJob.getMetadata().getAnnotations();
    annotations.put(SlurmJob.RUN_ID, RunId.current(slurmJob));
    for (String name :
        Stream.concat(Stream.of(BatchJob.SPEC), Commitment.ANNOTATIONS.stream()).toList()) {
      annotations.compute(name, (any, none) -> job.annotation(name));
    }
    return slurmJob.getMetadata();
  }

  /** The labels and annotations that a Pod would have. */
  static ObjectMeta template(BatchJob job) {
    return requireNonNullElse(job.object().getSpec().getTemplate().getMetadata(), new ObjectMeta());
  }

  private void translate(Section root) {
    // The Job's reconciler, and the TTL controller, see to these.
    root.ignore(
        "managedBy",
        "suspend",
        "activeDeadlineSeconds",
        "ttlSecondsAfterFinished",
        "maxFailedIndexes");
    root.ignore("completions", "parallelism", "completionMode", "backoffLimit");
    root.ignore("selector", "manualSelector", "podReplacementPolicy");
    if (job.object().getSpec().getCompletions() == null && job.parallelism() > 1) {
      throw root.unsupported(
          "parallelism",
          "above 1 it needs completions; Slurm has no work queue that ends with its first success");
    }
    if (job.completions() > IndexSet.MOST_ELEMENTS) {
      throw root.unsupported(
          "completions", "an array has at most " + IndexSet.MOST_ELEMENTS + " elements");
    }
    if (job.isArray()) {
      spec.putObject("array").put("indices", job.indices()).put("maxRunning", maxRunning(job));
    }
    Section template = root.section("template");
    template.ignore("metadata");
    if (template(job).getAnnotations().containsKey(BatchJob.SPEC)) {
      throw template.unsupported(
          "metadata.annotations", BatchJob.SPEC + " belongs in the Job's own metadata");
    }
    Section pod = template.section("spec");
    translatePod(pod);
    int limit =
        Math.min(job.backoffLimit(), root.take("backoffLimitPerIndex").asInt(MOST_RESTARTS));
    if (limit > 0) {
      ArrayNode when =
          spec.putObject("restart").put("limit", Math.min(limit, MOST_RESTARTS)).putArray("when");
      when.add("Error").add("NodeFailure").add("Preempted");
      // A Pod that outlasts its own deadline is tried again. A partition's limit would only be met
      // again.
      if (pod.has("activeDeadlineSeconds")) {
        when.add("TimeLimit");
      }
    }
  }

  static int maxRunning(BatchJob job) {
    return Math.max(1, Math.min(job.parallelism(), job.completions()));
  }

  private void translatePod(Section pod) {
    pod.ignore(
        "restartPolicy",
        "nodeName",
        "nodeSelector",
        "affinity",
        "tolerations",
        "topologySpreadConstraints");
    pod.ignore(
        "schedulerName", "priority", "priorityClassName", "preemptionPolicy", "readinessGates");
    pod.ignore(
        "serviceAccount",
        "serviceAccountName",
        "automountServiceAccountToken",
        "enableServiceLinks");
    pod.ignore(
        "dnsPolicy", "hostNetwork", "hostPID", "hostIPC", "hostUsers", "shareProcessNamespace");
    pod.ignoreIf("runtimeClassName", "nvidia");
    pod.section("os").ignoreIf("name", "linux");
    pod.refuse(
        "initContainers",
        "a job has one container; do that work in its command, or in the annotation's setup");
    pod.refuse(
        "subdomain",
        "elements cannot find each other by name; ask for nodes in the annotation "
            + BatchJob.SPEC);
    ignoreSecurity(pod.section("securityContext"));
    if (pod.has("activeDeadlineSeconds")) {
      spec.put("timeLimit", pod.text("activeDeadlineSeconds") + "s");
    }
    if (pod.has("terminationGracePeriodSeconds")) {
      spec.set("terminationGraceSeconds", pod.take("terminationGracePeriodSeconds"));
    }
    for (Section secret : pod.sections("imagePullSecrets")) {
      spec.withArray("imagePullSecrets")
          .addObject()
          .put("name", secret.text("name"))
          .put("optional", true);
    }
    List<Section> containers = pod.sections("containers");
    if (containers.size() != 1) {
      throw pod.unsupported(
          "containers", "a job has one container, and this has " + containers.size());
    }
    Section container = containers.get(0);
    container.ignore("name", "imagePullPolicy", "ports", "readinessProbe", "resizePolicy");
    container.ignore(
        "terminationMessagePath", "terminationMessagePolicy", "stdin", "stdinOnce", "tty");
    ignoreSecurity(container.section("securityContext"));
    container.copy(spec, "image", "command", "args", "workingDir", "envFrom");
    spec.put("imageWorkingDir", true);
    PodResources resources = new PodResources(container.section("resources"));
    resources.addTo(spec);
    new PodVariables(job, resources, spec).add(container);
    PodVolumes.add(pod, container, spec);
  }

  /** A job has its account's rights, whatever it asks for. So only a wish for more is refused. */
  private static void ignoreSecurity(Section context) {
    context.ignore("runAsUser", "runAsGroup", "runAsNonRoot", "fsGroup", "fsGroupChangePolicy");
    context.ignore(
        "supplementalGroups",
        "supplementalGroupsPolicy",
        "allowPrivilegeEscalation",
        "readOnlyRootFilesystem");
    context.ignore("seccompProfile", "appArmorProfile", "seLinuxOptions", "seLinuxChangePolicy");
    Section capabilities = context.section("capabilities");
    capabilities.ignore("drop");
    if (!capabilities
        .take("add")
        .valueStream()
        .allMatch(added -> added.asText().equals("IPC_LOCK"))) {
      throw capabilities.unsupported("add", "a job has no rights beyond its account's");
    }
  }
}
