package dev.slipway.operator.logins;

import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmLogin;
import dev.slipway.operator.Leadership;
import dev.slipway.operator.Settings;
import dev.slipway.operator.Wakeups;
import dev.slipway.operator.metrics.Metrics;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The access entries of every SlurmCluster, kept in step with it and its Secrets. Works on a
 * standby too.
 */
@Singleton
public final class AccessRegistry {
  private final SharedIndexInformer<SlurmCluster> clusters;
  private final SharedIndexInformer<Secret> secrets;
  private final SharedIndexInformer<Namespace> namespaces;
  private final String ownNamespace;
  private final SharedIndexInformer<SlurmLogin> slurmLogins;
  private final KubernetesClient client;
  private final Wakeups wakeups;
  private final Metrics metrics;
  private final LoginFactory factory;
  private final Leadership leadership;
  private volatile @Nullable OwnLogins ownLogins;
  private final Set<Login> retiring = ConcurrentHashMap.newKeySet();
  private Map<LoginPlan, Login> logins = Map.of();
  private volatile List<ClusterAccess> entries = List.of();

  AccessRegistry(
      KubernetesClient client,
      Settings settings,
      Wakeups wakeups,
      Metrics metrics,
      LoginFactory factory,
      Leadership leadership) {
    this.client = client;
    this.wakeups = wakeups;
    this.metrics = metrics;
    this.factory = factory;
    this.leadership = leadership;
    ownNamespace = settings.namespace();
    slurmLogins = client.resources(SlurmLogin.class).inAnyNamespace().inform();
    clusters = client.resources(SlurmCluster.class).inform();
    secrets = client.secrets().inNamespace(ownNamespace).inform();
    namespaces = client.namespaces().inform();
    refresh();
    clusters.addEventHandler(
        onChange(cluster -> String.valueOf(cluster.getStatus()), this::shareRefusals));
    clusters.addEventHandler(
        onChange(cluster -> cluster.getMetadata().getGeneration(), this::refresh));
    secrets.addEventHandler(
        onChange(
            secret ->
                secret.getMetadata().getName().equals(AccountStore.SECRET)
                    ? ""
                    : secret.getMetadata().getResourceVersion(),
            this::refresh));
    namespaces.addEventHandler(
        onChange(namespace -> namespace.getMetadata().getLabels(), wakeups::everything));
  }

  /** The account of a namespace on the named cluster, or on the only one that it may use. */
  public ClusterAccess of(String namespace, @Nullable String cluster) throws AccessRules.NoAccess {
    return AccessRules.choose(entriesOf(namespace), namespace, labels(namespace), cluster);
  }

  /** The namespace's entry on each cluster that it may use. */
  public Collection<ClusterAccess> allOf(String namespace) throws AccessRules.NoAccess {
    return entriesOf(namespace);
  }

  /** Whether the namespace has a login that only the leader can use. */
  public boolean hasSelfService(String namespace) {
    return entries.stream()
        .anyMatch(
            entry ->
                entry.isSelfService() && selfServiceEntry(namespace, entry.clusterName()) != null);
  }

  /** The namespace's entry on a cluster, without its account, if that is a self-service one. */
  @Nullable ClusterAccess selfServiceEntry(String namespace, String cluster) {
    Namespace found = namespace(namespace);
    ClusterAccess entry =
        found == null
            ? null
            : AccessRules.open(entries, namespace, found.getMetadata().getLabels()).get(cluster);
    return entry != null && entry.isSelfService() ? entry : null;
  }

  @Nullable Namespace namespace(String name) {
    return namespaces.getStore().getByKey(name);
  }

  List<SlurmLogin> slurmLogins() {
    return slurmLogins.getStore().list();
  }

  /** The accounts are read at the first call, so only the leader may make it. */
  synchronized OwnLogins ownLogins() {
    OwnLogins made = ownLogins;
    if (made == null) {
      OwnAccounts accounts =
          new OwnAccounts(client, new AccountStore(client, ownNamespace), slurmLogins.getStore());
      made = new OwnLogins(accounts, factory, this::hasSeveralClusters);
      ownLogins = made;
    }
    return made;
  }

  private List<ClusterAccess> entriesOf(String namespace) throws AccessRules.NoAccess {
    return AccessRules.open(entries, namespace, labels(namespace)).values().stream()
        .map(
            entry ->
                entry.isSelfService() && leadership.leads()
                    ? ownLogins().resolve(entry, namespace)
                    : entry)
        .toList();
  }

  private Map<String, String> labels(String namespace) throws AccessRules.NoAccess {
    Namespace found = namespace(namespace);
    if (found == null) {
      throw new AccessRules.NoAccess("Namespace " + namespace + " is not known yet.");
    }
    return found.getMetadata().getLabels();
  }

  /** The account that has a job, or would get it. A job is never followed under another account. */
  public ClusterAccess of(SlurmJob job) throws AccessRules.NoAccess {
    String namespace = job.getMetadata().getNamespace();
    return AccessRules.choose(entriesOf(namespace), job, labels(namespace));
  }

  /** Whether a job has an entry. No namespace's own login is looked at. */
  public boolean admits(SlurmJob job) {
    try {
      AccessRules.choose(entries, job, labels(job.getMetadata().getNamespace()));
      return true;
    } catch (AccessRules.NoAccess e) {
      return false;
    }
  }

  public List<ClusterAccess> on(String cluster) {
    return entries.stream().filter(entry -> entry.clusterName().equals(cluster)).toList();
  }

  @PreDestroy
  synchronized void close() {
    Stream.of(clusters, secrets, namespaces, slurmLogins).forEach(SharedIndexInformer::close);
    List<Login> all = new ArrayList<>(logins.values());
    Optional.ofNullable(ownLogins).ifPresent(own -> all.addAll(own.all()));
    all.forEach(Login::revoke);
    all.parallelStream().forEach(Login::retire);
  }

  private synchronized void refresh() {
    Map<LoginPlan, Login> kept = new HashMap<>();
    List<ClusterAccess> found = new ArrayList<>();
    for (SlurmCluster cluster : clusters.getStore().list()) {
      for (SlurmClusterSpec.Access access : cluster.getSpec().access()) {
        found.add(entry(cluster, access, kept));
      }
    }
    logins.values().stream().filter(login -> !kept.containsValue(login)).forEach(this::retire);
    logins = kept;
    entries = List.copyOf(found);
    // An edit leaves users their sessions, but not one that takes the account away.
    retiring.stream().filter(login -> !isGranted(login.plan())).forEach(Login::revoke);
    metrics.showLogins(kept.values());
    wakeups.everything();
  }

  private ClusterAccess entry(
      SlurmCluster cluster, SlurmClusterSpec.Access access, Map<LoginPlan, Login> kept) {
    BlockingCondition refusal = AccessRules.refusal(cluster, clusters.getStore().listKeys());
    if (refusal != null) {
      return new ClusterAccess(cluster, access, null, refusal);
    }
    ClusterAccess bare = new ClusterAccess(cluster, access, null, null);
    if (bare.isSelfService()) {
      return new ClusterAccess(cluster, access, null, OwnLogins.fault(bare, null, null));
    }
    try {
      LoginPlan plan =
          LoginPlan.of(
              cluster,
              access,
              factory.installation(),
              name -> secrets.getStore().getByKey(ownNamespace + "/" + name));
      Login login =
          kept.computeIfAbsent(
              plan, any -> logins.containsKey(plan) ? logins.get(plan) : connect(cluster, plan));
      return new ClusterAccess(cluster, access, login, null);
    } catch (IllegalArgumentException e) {
      return new ClusterAccess(
          cluster,
          access,
          null,
          BlockingCondition.outage(
              Reason.LoginMisconfigured, "The login cannot be used: " + e.getMessage()));
    }
  }

  private boolean hasSeveralClusters() {
    return clusters.getStore().listKeys().size() > 1;
  }

  private Login connect(SlurmCluster cluster, LoginPlan plan) {
    Login login = factory.make(plan, plan.transport(), this::hasSeveralClusters);
    RefusedLogins.restore(cluster, login);
    return login;
  }

  private void retire(Login login) {
    retiring.add(login);
    LoginFactory.retire(login, () -> retiring.remove(login));
  }

  private boolean isGranted(LoginPlan plan) {
    return on(plan.cluster()).stream()
        .anyMatch(
            entry ->
                plan.ssh() == null
                    ? entry.login() != null
                    : plan.user().equals(entry.access().user()));
  }

  /** A standby's logins learn of the leader's refusals too, since they would be tried in turn. */
  private void shareRefusals() {
    for (ClusterAccess entry : entries) {
      SlurmCluster cluster = clusters.getStore().getByKey(entry.clusterName());
      if (cluster != null && entry.login() != null && !entry.login().client().isStarted()) {
        entry.login().forgive();
        RefusedLogins.restore(cluster, entry.login());
      }
    }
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
