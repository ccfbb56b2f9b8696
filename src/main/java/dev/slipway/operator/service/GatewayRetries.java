package dev.slipway.operator.service;

import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.operator.Settings;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.service.RefusedLogin;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;

/** Lets the gateways try a login again after a refusal. Any replica of the operator may. */
@Singleton
public final class GatewayRetries {
  private final KubernetesClient client;
  private final Settings settings;

  GatewayRetries(KubernetesClient client, Settings settings) {
    this.client = client;
    this.settings = settings;
  }

  public void allow(ClusterAccess entry) {
    SlurmClusterSpec.Ssh ssh = entry.cluster().getSpec().ssh();
    if (settings.services().enabled() && ssh != null) {
      ClusterAccess.KeyPlace key = entry.keyPlace();
      client
          .leases()
          .inNamespace(settings.namespace())
          .withName(RefusedLogin.leaseName(ssh, entry.user(), key.secret(), key.name()))
          .delete();
    }
  }
}
