package dev.slipway.kubejob;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmJob;
import dev.slipway.slurm.IndexSet;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.api.model.batch.v1.SuccessPolicy;
import io.fabric8.kubernetes.api.model.batch.v1.SuccessPolicyRule;
import org.jspecify.annotations.Nullable;

/** A batch/v1 Job, with Kubernetes' defaults and the annotations that Slipway reads and writes. */
public record BatchJob(Job object) {
  /** SlurmJob fields, as YAML, to lay over the translation. */
  static final String SPEC = "slipway.dev/spec";

  /** Holds the Job's UID once its SlurmJob has been made, so it means nothing in a copy. */
  static final String CREATED = "slipway.dev/slurmjob-created";

  /** Before 1.32 the API server drops managedBy unless told otherwise, and the Job runs as Pods. */
  public static void requireManagedBy(String kubernetesVersion) {
    if (kubernetesVersion.matches("v1\\.([12]?\\d|3[01])\\..*")) {
      throw new IllegalStateException(
          "jobs.enabled needs Kubernetes 1.32 or later, and this is " + kubernetesVersion);
    }
  }

  public static boolean isOurs(Job job) {
    return job.getSpec() != null && SlurmJob.CONTROLLER.equals(job.getSpec().getManagedBy());
  }

  /**
   * Whether there is nothing left to do for it. The garbage collector sees to one that is deleted.
   */
  public boolean atRest() {
    return object.isMarkedForDeletion()
        || condition("Complete") != null
        || condition("Failed") != null;
  }

  /** Whether it records that it has had its SlurmJob. */
  public boolean hasCreated() {
    return uid().equals(annotation(CREATED));
  }

  public boolean owns(SlurmJob slurmJob) {
    return slurmJob.getMetadata().getOwnerReferences().stream()
        .anyMatch(owner -> owner.getUid().equals(uid()));
  }

  String name() {
    return object.getMetadata().getName();
  }

  String uid() {
    return object.getMetadata().getUid();
  }

  @Nullable String annotation(String name) {
    return object.getMetadata().getAnnotations().get(name);
  }

  JobStatus status() {
    return requireNonNullElse(object.getStatus(), new JobStatus());
  }

  /** The condition of that type, if it holds. */
  @Nullable JobCondition condition(String type) {
    return status().getConditions().stream()
        .filter(
            condition -> condition.getType().equals(type) && condition.getStatus().equals("True"))
        .findFirst()
        .orElse(null);
  }

  int completions() {
    return requireNonNullElse(object.getSpec().getCompletions(), 1);
  }

  int parallelism() {
    return requireNonNullElse(object.getSpec().getParallelism(), 1);
  }

  boolean indexed() {
    return "Indexed".equals(object.getSpec().getCompletionMode());
  }

  /** Whether its indices are the nodes of one Slurm job, and can find each other by name. */
  boolean isGang() {
    return indexed() && !requireNonNullElse(pod().getSubdomain(), "").isEmpty();
  }

  boolean isArray() {
    return !isGang() && (indexed() || completions() > 1);
  }

  /** What stands for a completion's number until it runs. */
  String index() {
    return isGang() ? "$(SLURM_PROCID)" : "$(SLURM_ARRAY_TASK_ID)";
  }

  String indexSuffix() {
    return isGang() || isArray() ? "-" + index() : "";
  }

  String hostname() {
    String given = requireNonNullElse(pod().getHostname(), "");
    return given.isEmpty() || indexed() ? name() + indexSuffix() : given;
  }

  PodSpec pod() {
    return object.getSpec().getTemplate().getSpec();
  }

  /** The labels and annotations that a Pod would have. */
  ObjectMeta podMetadata() {
    return requireNonNullElse(object.getSpec().getTemplate().getMetadata(), new ObjectMeta());
  }

  /** The SlurmCluster that its annotation names, if it names one. */
  public @Nullable String cluster() {
    return SpecAnnotation.cluster(annotation(SPEC));
  }

  /** Whether these indices meet a rule of its successPolicy. */
  boolean succeedsWith(IndexSet succeeded) {
    SuccessPolicy policy = object.getSpec().getSuccessPolicy();
    return policy != null && policy.getRules().stream().anyMatch(rule -> meets(rule, succeeded));
  }

  private static boolean meets(SuccessPolicyRule rule, IndexSet succeeded) {
    IndexSet among =
        rule.getSucceededIndexes() == null ? succeeded : IndexSet.parse(rule.getSucceededIndexes());
    return succeeded.intersect(among).size()
        >= requireNonNullElse(rule.getSucceededCount(), among.size());
  }

  /** The array's indices, as a SlurmJob has them. */
  String indices() {
    return "0-" + (completions() - 1);
  }

  boolean suspended() {
    return Boolean.TRUE.equals(object.getSpec().getSuspend());
  }

  /** Whether nothing of it may run. To Slurm, a limit of 0 elements would be no limit. */
  boolean held() {
    return suspended() || parallelism() == 0;
  }

  boolean limitsEachIndex() {
    return object.getSpec().getBackoffLimitPerIndex() != null;
  }

  int backoffLimit() {
    return requireNonNullElse(
        object.getSpec().getBackoffLimit(), limitsEachIndex() ? Integer.MAX_VALUE : 6);
  }
}
