package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.lifecycle.Commitment;
import dev.slipway.lifecycle.JobEvent;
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
public final class JobTranslation {
  private static final KubernetesSerialization FABRIC8 = new KubernetesSerialization();

  private final BatchJob job;
  private final JobSite site;
  private final ObjectNode spec = JsonNodeFactory.instance.objectNode();
  private final Findings findings = new Findings();

  public JobTranslation(BatchJob job, JobSite site) {
    this.job = job;
    this.site = site;
    Section root =
        new Section("spec", FABRIC8.convertValue(job.object().getSpec(), JsonNode.class), findings);
    translate(root);
    root.refuseTheRest();
    try {
      SpecAnnotation.over(spec, job.annotation(BatchJob.SPEC));
    } catch (Unsupported e) {
      findings.refusals.add(String.valueOf(e.getMessage()));
    }
  }

  /**
   * The SlurmJob's spec.
   *
   * @throws IllegalArgumentException with every field that cannot be kept
   */
  public ObjectNode spec() {
    if (!findings.refusals.isEmpty()) {
      throw new Unsupported(findings.refusals);
    }
    return spec;
  }

  /** What was ignored and could matter, and where volumes are. */
  public List<JobEvent> events() {
    return findings.events();
  }

  /** Whether a SlurmCluster's entries could have made a difference. */
  boolean missedAnEntry() {
    return findings.missedAnEntry;
  }

  /** The SlurmJob's metadata, with the run id that the Job has or is about to be given. */
  static ObjectMeta metadata(BatchJob job) {
    ObjectMeta own = job.object().getMetadata();
    Map<String, String> labels = new TreeMap<>(job.podMetadata().getLabels());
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
        Stream.concat(Stream.of(BatchJob.SPEC, SlurmJob.SUBMITTER), Commitment.ANNOTATIONS.stream())
            .toList()) {
      annotations.compute(name, (any, none) -> job.annotation(name));
    }
    return slurmJob.getMetadata();
  }

  static int maxRunning(BatchJob job) {
    return Math.max(1, Math.min(job.parallelism(), job.completions()));
  }

  private void translate(Section root) {
    // The Job's reconciler, and the TTL controller, see to these.
    root.ignore("managedBy", "suspend", "activeDeadlineSeconds", "ttlSecondsAfterFinished");
    root.ignore("completions", "parallelism", "completionMode", "successPolicy");
    root.ignore("selector", "manualSelector", "podReplacementPolicy");
    if (job.object().getSpec().getCompletions() == null && job.parallelism() > 1) {
      root.refuse(
          "parallelism",
          "above 1 it needs completions; Slurm has no work queue that ends with its first success");
    }
    if (job.completions() > IndexSet.MOST_ELEMENTS) {
      root.refuse("completions", "an array has at most " + IndexSet.MOST_ELEMENTS + " elements");
    }
    if (job.isGang()) {
      translateGang(root);
    } else if (job.isArray()) {
      spec.putObject("array").put("indices", job.indices()).put("maxRunning", maxRunning(job));
    }
    Section template = root.section("template");
    template.ignore("metadata");
    if (job.podMetadata().getAnnotations().containsKey(BatchJob.SPEC)) {
      template.refuse("metadata.annotations", BatchJob.SPEC + " belongs in the Job's own metadata");
    }
    translatePod(template.section("spec"));
    new FailureRules(job).addTo(spec, root);
  }

  /** Two gangs on one node would meet on one fixed port. */
  private void translateGang(Section root) {
    spec.put("nodes", job.completions()).put("tasksPerNode", 1).put("exclusive", true);
    if (job.parallelism() < job.completions() && !job.held()) {
      root.refuse(
          "parallelism",
          "with a subdomain all indices start together, so it must equal completions");
    }
    for (String field : List.of("backoffLimitPerIndex", "successPolicy")) {
      root.refuseIfGiven(field, "with a subdomain all indices succeed or fail together");
    }
  }

  private void translatePod(Section pod) {
    pod.ignore("restartPolicy", "automountServiceAccountToken", "enableServiceLinks");
    pod.ignore(
        "dnsPolicy", "hostNetwork", "hostPID", "hostIPC", "hostUsers", "shareProcessNamespace");
    pod.ignore("hostname", "subdomain", "setHostnameAsFQDN", "serviceAccount");
    pod.ignoreAloud("dnsConfig", "hostAliases");
    if (!pod.text("serviceAccountName").equals("default")) {
      pod.ignoreAloud("serviceAccountName");
    }
    pod.ignoreIf("runtimeClassName", "nvidia");
    pod.section("os").ignoreIf("name", "linux");
    PodContainer.ignoreSecurity(pod.section("securityContext"));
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
    spec.put("imageWorkingDir", true).putObject("pod").put("hostname", job.hostname());
    if (job.isGang()) {
      spec.withObjectProperty("pod").put("subdomain", job.pod().getSubdomain());
    } else {
      pod.ignoreAloud("subdomain");
    }
    translateContainers(pod);
    new PodPlacement(site, spec, findings).add(pod);
  }

  private void translateContainers(Section pod) {
    PodContainer containers = new PodContainer(job, site, pod.sections("volumes"), spec);
    List<Section> main = pod.sections("containers");
    if (main.size() != 1) {
      pod.refuse("containers", "a job has one container, and this has " + main.size());
    }
    main.forEach(container -> containers.translate(container, spec));
    for (Section container : pod.sections("initContainers")) {
      containers.translate(
          container,
          spec.withArray("initContainers").addObject().put("name", container.text("name")));
    }
  }
}
