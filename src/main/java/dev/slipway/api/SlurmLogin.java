package dev.slipway.api;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;

/** A namespace's own account on the SlurmCluster of the same name. */
@Group(SlurmJob.GROUP)
@Version("v1alpha1")
@Plural("slurmlogins")
@Categories("slipway")
@AdditionalPrinterColumn(name = "User", jsonPath = ".spec.user")
@AdditionalPrinterColumn(name = "Authentication", jsonPath = ".spec.authentication")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[0].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[0].reason")
@AdditionalPrinterColumn(name = "Expires", jsonPath = ".status.expirationTime")
public final class SlurmLogin extends CustomResource<SlurmLoginSpec, SlurmLoginStatus>
    implements Namespaced {
  private static final long serialVersionUID = 1L;
}
