package dev.slipway.api;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A Slurm cluster, and which namespaces may use it as which account. */
@Group(SlurmJob.GROUP)
@Version("v1alpha1")
@Categories("slipway")
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Logins", jsonPath = ".status.readyLogins")
@AdditionalPrinterColumn(name = "Slurm", jsonPath = ".status.slurmVersion")
@AdditionalPrinterColumn(name = "Profile", jsonPath = ".status.profile")
@AdditionalPrinterColumn(name = "Runtime", jsonPath = ".status.runtime")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class SlurmCluster extends CustomResource<SlurmClusterSpec, SlurmClusterStatus> {
  private static final long serialVersionUID = 1L;
}
