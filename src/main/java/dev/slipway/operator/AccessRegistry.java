package dev.slipway.operator;

import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.launch.BlockingCondition;
import dev.slipway.launch.JobDirectory;
import dev.slipway.site.InitBundle;
import dev.slipway.site.SiteClient;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The accounts of every SlurmCluster, kept in step with it and its Secrets. Works on a standby too.
 */
@Singleton
public final class AccessRegistry {
  private final SharedIndexInformer<SlurmCluster> clusters;
  private final SharedIndexInformer<Secret> secrets;
  private final SharedIndexInformer<Namespace> namespaces;
  private final String ownNamespace;
  private final InitBundle init;
  private final Wakeups wakeups;
  private final Metrics metrics;
  private Map<LoginPlan, SiteClient> logins = Map.of();
  private volatile List<ClusterAccess> accounts = List.of();

  AccessRegistry(KubernetesClient client, Settings settings, Wakeups wakeups, Metrics metrics)
      throws IOException {
    this.wakeups = wakeups;
    this.metrics = metrics;
    ownNamespace = settings.namespace();
    init = InitBundle.read(settings.initDir());
    clusters = client.resources(SlurmCluster.class).inform();
    secrets = client.secrets().inNamespace(ownNamespace).inform();
    namespaces = client.namespaces().inform();
    refresh();
    clusters.addEventHandler(
        onChange(cluster -> cluster.getMetadata().getGeneration(), this::refresh));
    secrets.addEventHandler(
        onChange(secret -> secret.getMetadata().getResourceVersion(), this::refresh));
    namespaces.addEventHandler(
        onChange(namespace -> namespace.getMetadata().getLabels(), wakeups::everything));
  }

  /** The account of a namespace on the named cluster, or on the only one that it may use. */
  public ClusterAccess of(String namespace, @Nullable String cluster) throws AccessRules.NoAccess {
    Namespace found = namespaces.getStore().getByKey(namespace);
    if (found == null) {
      throw new AccessRules.NoAccess("Namespace " + namespace + " is not known yet.");
    }
    return AccessRules.choose(accounts, namespace, found.getMetadata().getLabels(), cluster);
  }

  /** The account that has a job, or would get it. A job is never followed under another account. */
  public ClusterAccess of(SlurmJob job) throws AccessRules.NoAccess {
    SlurmJobStatus status = job.status();
    String namespace = job.getMetadata().getNamespace();
    ClusterAccess account =
        of(namespace, status.cluster() != null ? status.cluster() : job.getSpec().cluster());
    if (status.user() != null && account.facts() != null && !status.user().equals(account.user())) {
      throw new AccessRules.NoAccess(
          "The job belongs to "
              + status.user()
              + ", and namespace "
              + namespace
              + " no longer runs as that account.");
    }
    String directory = status.directory();
    if (directory != null && !JobDirectory.at(directory).namespace().equals(namespace)) {
      throw new AccessRules.NoAccess(
          "status.directory is not a directory of namespace " + namespace + ".");
    }
    return account;
  }

  List<ClusterAccess> on(String cluster) {
    return accounts.stream().filter(account -> account.clusterName().equals(cluster)).toList();
  }

  @PreDestroy
  synchronized void close() {
    Stream.of(clusters, secrets, namespaces).forEach(SharedIndexInformer::close);
    logins.values().parallelStream().forEach(SiteClient::close);
  }

  private synchronized void refresh() {
    Map<LoginPlan, SiteClient> kept = new HashMap<>();
    List<ClusterAccess> found = new ArrayList<>();
    for (SlurmCluster cluster : clusters.getStore().list()) {
      for (SlurmClusterSpec.Access access : cluster.getSpec().access()) {
        try {
          LoginPlan plan =
              LoginPlan.of(
                  cluster, access, name -> secrets.getStore().getByKey(ownNamespace + "/" + name));
          found.add(
              new ClusterAccess(cluster, access, kept.computeIfAbsent(plan, this::loginFor), null));
        } catch (IllegalArgumentException e) {
          found.add(
              new ClusterAccess(
                  cluster,
                  access,
                  null,
                  BlockingCondition.outage(
                      "LoginMisconfigured", "The login cannot be used: " + e.getMessage())));
        }
      }
    }
    logins.forEach(
        (plan, login) -> {
          if (!kept.containsKey(plan)) {
            new Thread(login::close, "slipway-close").start();
          }
        });
    logins = kept;
    accounts = List.copyOf(found);
    metrics.showLogins(kept);
    wakeups.everything();
  }

  private SiteClient loginFor(LoginPlan plan) {
    SiteClient existing = logins.get(plan);
    return existing != null
        ? existing
        : new SiteClient(
            plan.transport(),
            plan.settings(),
            init,
            new LoginEvents(plan, wakeups, metrics),
            InstantSource.system());
  }

  private static <T> ResourceEventHandler<T> onChange(
      Function<T, Object> essence, Runnable action) {
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(T added) {
        action.run();
      }

      @Override
      public void onUpdate(T before, T after) {
        if (!Objects.equals(essence.apply(before), essence.apply(after))) {
          action.run();
        }
      }

      @Override
      public void onDelete(T deleted, boolean unknown) {
        action.run();
      }
    };
  }
}
