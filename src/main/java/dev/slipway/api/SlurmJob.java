package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.AdditionalSelectableField;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A workload to run once on a Slurm cluster. */
@Group(SlurmJob.GROUP)
@Version("v1alpha1")
@Plural("slurmjobs") // or Fabric8 works it out anew, by regular expressions, for every object
@ShortNames("sj")
@Categories({"slipway", "all"})
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Job ID", jsonPath = ".status.jobId")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(name = "Nodes", jsonPath = ".status.nodeList")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Partition", jsonPath = ".status.partition", priority = 1)
@AdditionalPrinterColumn(
    name = "Restarts",
    jsonPath = ".status.restarts",
    type = AdditionalPrinterColumn.Type.INTEGER,
    priority = 1)
@AdditionalSelectableField(jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
public final class SlurmJob extends CustomResource<SlurmJobSpec, SlurmJobStatus>
    implements Namespaced {
  private static final long serialVersionUID = 1L;

  public static final String GROUP = "slipway.dev";

  /** The value of {@code spec.managedBy} that means the same as leaving it out. */
  public static final String CONTROLLER = "slipway.dev/operator";

  /** Holds a deleted object until its Slurm job has ended and its secrets are removed. */
  public static final String FINALIZER = "slipway.dev/cancel";

  /** The annotation that keys the job's directory. It outlives a backup, as the UID does not. */
  public static final String RUN_ID = "slipway.dev/run-id";

  /**
   * An annotation that stands in for the UID as the source of the run id. A controller sets it, so
   * that an object which it creates twice has one run.
   */
  public static final String RUN_SEED = "slipway.dev/run-seed";

  /** Holds the run id once the run's directory exists, which is then never made again. */
  public static final String STAGED = "slipway.dev/staged";

  /** The SlurmCluster that the run was staged on, and stays with. */
  public static final String STAGED_ON = "slipway.dev/staged-on";

  /** The Unix account that the run was staged as, and stays with. */
  public static final String STAGED_AS = "slipway.dev/staged-as";

  /** A digest of the spec that the run was staged from, without the fields that may change. */
  public static final String STAGED_SPEC = "slipway.dev/staged-spec";

  /** An annotation with the commit that the job's folder was on. Tasks get it as SLIPWAY_COMMIT. */
  public static final String GIT_COMMIT = "slipway.dev/git-commit";

  /** An annotation with the Kubernetes user who created the job, or its Job or SlurmService. */
  public static final String SUBMITTER = "slipway.dev/submitter";

  /** An annotation that, with any value, cancels the job and keeps the object. */
  public static final String CANCEL = "slipway.dev/cancel";

  /** An annotation that ends the attempt of this number politely, and has another begin. */
  public static final String RESTART = "slipway.dev/restart";

  @Override
  @JsonDeserialize(using = SpecReader.class)
  public void setSpec(SlurmJobSpec spec) {
    super.setSpec(spec);
  }

  /** Drops the managed fields, which would be most of a cached object's memory. */
  @Override
  public void setMetadata(ObjectMeta metadata) {
    metadata.setManagedFields(new ArrayList<>());
    super.setMetadata(metadata);
  }

  /** The status, which is {@link SlurmJobStatus#NONE} until one has been written. */
  public SlurmJobStatus status() {
    return requireNonNullElse(getStatus(), SlurmJobStatus.NONE);
  }

  public @Nullable String annotation(String name) {
    Map<String, String> annotations = getMetadata().getAnnotations();
    return annotations == null ? null : annotations.get(name);
  }
}
