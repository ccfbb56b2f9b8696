package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** A server that Slurm jobs keep running, behind a Kubernetes Service of the same name. */
@Group(SlurmJob.GROUP)
@Version("v1alpha1")
@Plural("slurmservices")
@ShortNames("ssvc")
@Categories({"slipway", "all"})
@AdditionalPrinterColumn(
    name = "Desired",
    jsonPath = ".status.desiredReplicas",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.readyReplicas",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[0].reason")
@AdditionalPrinterColumn(name = "URL", jsonPath = ".status.url")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class SlurmService extends CustomResource<SlurmServiceSpec, SlurmServiceStatus>
    implements Namespaced {
  private static final long serialVersionUID = 1L;

  /** A label of each replica's job, with the service's name. */
  public static final String LABEL = "slipway.dev/service";

  /** A label of each replica's job, with a digest of its template. */
  public static final String REVISION = "slipway.dev/revision";

  /** An annotation of a replica's job: when it was first ready. */
  public static final String READY_AT = "slipway.dev/ready-at";

  /** An annotation of a replica's job: since when it gets no new request. */
  public static final String DRAINING_SINCE = "slipway.dev/draining-since";

  public SlurmServiceStatus status() {
    return requireNonNullElse(getStatus(), SlurmServiceStatusBuilder.builder().build());
  }
}
