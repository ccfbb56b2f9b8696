package dev.slipway.gateway;

import dev.slipway.service.RefusedLogin;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The logins that any gateway was refused, by the names of their Leases. */
final class GatewayRefusals implements ResourceEventHandler<Lease> {
  private static final System.Logger LOG = System.getLogger(GatewayRefusals.class.getName());

  private final KubernetesClient client;
  private final String namespace;
  private final Store<Lease> leases;

  /** This gateway's hold at once, and also while Kubernetes is away. */
  private final Map<String, RefusedLogin> own = new ConcurrentHashMap<>();

  private final Set<String> unwritten = ConcurrentHashMap.newKeySet();

  GatewayRefusals(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
    leases =
        client.leases().inNamespace(namespace).withLabel(RefusedLogin.KEY).inform(this).getStore();
  }

  /** What the site said to these credentials, or null if they may be tried. */
  @Nullable String of(String name, String credentials) {
    RefusedLogin known = own.get(name);
    if (known == null || !known.credentials().equals(credentials)) {
      known = stored(name);
    } else if (unwritten.contains(name)) {
      keep(name, known);
    }
    return known != null && known.credentials().equals(credentials) ? known.message() : null;
  }

  void keep(String name, RefusedLogin refusal) {
    own.put(name, refusal);
    Lease lease =
        new LeaseBuilder()
            .withNewMetadata()
            .withName(name)
            .addToLabels(RefusedLogin.KEY, "true")
            .addToAnnotations(RefusedLogin.KEY, client.getKubernetesSerialization().asJson(refusal))
            .endMetadata()
            .build();
    try {
      client.leases().inNamespace(namespace).resource(lease).forceConflicts().serverSideApply();
      unwritten.remove(name);
    } catch (KubernetesClientException e) {
      unwritten.add(name);
      LOG.log(System.Logger.Level.WARNING, "A refusal was not stored: {0}", e.getMessage());
    }
  }

  private @Nullable RefusedLogin stored(String name) {
    Lease lease = leases.getByKey(namespace + "/" + name);
    return lease == null
        ? null
        : client
            .getKubernetesSerialization()
            .unmarshal(
                lease.getMetadata().getAnnotations().get(RefusedLogin.KEY), RefusedLogin.class);
  }

  @Override
  public void onAdd(Lease lease) {}

  @Override
  public void onUpdate(Lease before, Lease after) {}

  @Override
  public void onDelete(Lease lease, boolean unknown) {
    own.remove(lease.getMetadata().getName());
  }
}
