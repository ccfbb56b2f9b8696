package dev.slipway.kueue;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.ObjectNames;
import dev.slipway.slurm.IndexSet;
import dev.slipway.translate.Demand;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a SlurmJob asks of Kueue: a Pod's worth of resources for each node of each element that may
 * run.
 */
public final class WorkloadRequest {
  public static final String API_VERSION = "kueue.x-k8s.io/v1beta2";
  public static final String PRIORITY_CLASS = "kueue.x-k8s.io/priority-class";

  /** The labels of the Workloads that Slipway has made. */
  public static final Map<String, String> OURS = Map.of("app.kubernetes.io/managed-by", "slipway");

  private static final String QUEUE = "kueue.x-k8s.io/queue-name";

  private WorkloadRequest() {}

  /** The LocalQueue that the job names, unless it runs in another job's allocation. */
  public static @Nullable String queue(SlurmJob job) {
    String queue = job.getMetadata().getLabels().get(QUEUE);
    boolean counted = !job.getSpec().managedElsewhere() && job.getSpec().allocation() == null;
    return queue == null || queue.isEmpty() || !counted ? null : queue;
  }

  /** With a part of the UID, so that a successor of the same name does not inherit an admission. */
  public static String name(SlurmJob job) {
    return "slurmjob-"
        + ObjectNames.stem(job)
        + "-"
        + DigestUtils.sha256Hex(job.getMetadata().getUid()).substring(0, 8);
  }

  /**
   * A new Workload for the job.
   *
   * @param priority the value of the WorkloadPriorityClass that the job names, if it names one
   */
  public static ObjectNode of(SlurmJob job, String gpuResource, @Nullable Integer priority) {
    ObjectMeta own = job.getMetadata();
    ObjectNode workload =
        JsonNodeFactory.instance
            .objectNode()
            .put("apiVersion", API_VERSION)
            .put("kind", "Workload");
    ObjectNode metadata =
        workload.putObject("metadata").put("namespace", own.getNamespace()).put("name", name(job));
    OURS.forEach(metadata.putObject("labels").put("kueue.x-k8s.io/job-uid", own.getUid())::put);
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", job.getApiVersion())
        .put("kind", job.getKind())
        .put("name", own.getName())
        .put("uid", own.getUid())
        .put("controller", true);
    ObjectNode spec = workload.putObject("spec").put("queueName", queue(job));
    if (priority != null) {
      spec.put("priority", priority)
          .putObject("priorityClassRef")
          .put("group", "kueue.x-k8s.io")
          .put("kind", "WorkloadPriorityClass")
          .put("name", own.getLabels().get(PRIORITY_CLASS));
    }
    List<Demand> components = Demand.ofComponents(job.getSpec());
    for (int i = 0; i < components.size(); i++) {
      spec.withArray("podSets")
          .add(podSet(i == 0 ? "main" : "component-" + i, components.get(i), gpuResource));
    }
    return workload;
  }

  private static ObjectNode podSet(String name, Demand demand, String gpuResource) {
    ObjectNode podSet =
        JsonNodeFactory.instance.objectNode().put("name", name).put("count", count(demand, 0));
    ObjectNode pod = podSet.withObject("/template/spec").put("restartPolicy", "Never");
    ObjectNode resources =
        pod.putArray("containers").addObject().put("name", "node").putObject("resources");
    ObjectNode amounts = ofOneNode(demand, gpuResource);
    resources.set("requests", amounts);
    resources.set("limits", amounts);
    return podSet;
  }

  static int count(SlurmJob job) {
    return count(Demand.of(job.getSpec()), 0);
  }

  /** How many of those it no longer needs, since too few elements are left. */
  static int reclaimable(SlurmJob job, int granted) {
    SlurmJobStatus.Elements elements = job.status().array();
    if (elements == null || job.getSpec().packing() != null) {
      return 0;
    }
    Demand demand = Demand.of(job.getSpec());
    int ended = size(elements.succeeded()) + size(elements.failed());
    return Math.max(0, granted - count(demand, ended)) - Math.max(0, granted - count(demand, 0));
  }

  private static int count(Demand demand, int ended) {
    return (int) Math.min(demand.elements(ended) * demand.allocatedNodes(), Integer.MAX_VALUE);
  }

  private static int size(@Nullable String indices) {
    return indices == null ? 0 : IndexSet.parse(indices).size();
  }

  private static ObjectNode ofOneNode(Demand demand, String gpuResource) {
    ObjectNode amounts =
        JsonNodeFactory.instance.objectNode().put("cpu", String.valueOf(demand.cpusPerNode()));
    if (demand.mebibytesPerNode() > 0) {
      amounts.put("memory", demand.mebibytesPerNode() + "Mi");
    }
    long gpus = demand.gpusPerNode();
    return gpus > 0 ? amounts.put(gpuResource, String.valueOf(gpus)) : amounts;
  }
}
