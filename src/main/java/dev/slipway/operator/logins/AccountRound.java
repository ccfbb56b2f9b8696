package dev.slipway.operator.logins;

import dev.slipway.api.Conditions;
import dev.slipway.api.SlurmLogin;
import dev.slipway.api.SlurmLoginStatus;
import dev.slipway.operator.Wakeups;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One round over the self-service accounts. Where nothing has changed, it reads only caches. */
record AccountRound(KubernetesClient client, AccessRegistry registry, Wakeups wakeups) {
  private static final Logger LOG = Logger.getLogger(AccountRound.class);

  void run() {
    OwnLogins logins = registry.ownLogins();
    Set<String> usable = new HashSet<>();
    for (OwnAccount account : List.copyOf(logins.accounts().store().all())) {
      if (tend(logins, account)) {
        usable.add(account.id());
      }
    }
    logins.keepOnly(usable);
    logins.accounts().forgetChecks();
    for (SlurmLogin object : registry.slurmLogins()) {
      try {
        show(logins, object);
      } catch (KubernetesClientException e) {
        LOG.logf(
            e.getCode() == HttpURLConnection.HTTP_CONFLICT ? Logger.Level.DEBUG : Logger.Level.WARN,
            "A SlurmLogin was not brought up to date: %s",
            e.getMessage());
      }
    }
  }

  /** Returns whether the account may have a login. */
  private boolean tend(OwnLogins logins, OwnAccount account) {
    OwnAccounts accounts = logins.accounts();
    ClusterAccess entry = registry.selfServiceEntry(account.namespace(), account.cluster());
    String refusal = logins.refusal(account);
    boolean changed = accounts.endIfOver(account, entry);
    if (!account.equals(cached(accounts, account.namespace(), account.cluster()))) {
      accounts.settle(account.namespace(), account.cluster());
      changed = true;
    } else if (refusal != null) {
      accounts.store().noteTry(account, refusal);
      changed = true;
    }
    if (changed) {
      logins.drop(account.id());
      wakeups.namespace(account.namespace());
    }
    return entry != null;
  }

  private void show(OwnLogins logins, SlurmLogin object) {
    String namespace = object.getMetadata().getNamespace();
    String cluster = object.getMetadata().getName();
    OwnAccounts accounts = logins.accounts();
    ClusterAccess entry = registry.selfServiceEntry(namespace, cluster);
    if (entry != null && cached(accounts, namespace, cluster) == null) {
      accounts.settle(namespace, cluster);
      wakeups.namespace(namespace);
    }
    OwnAccount account = cached(accounts, namespace, cluster);
    if (entry == null) {
      String why =
          "No SlurmCluster named %s has a selfService entry for this namespace.".formatted(cluster);
      write(object, BlockingCondition.waiting(Reason.NoAccess, why), null, null);
    } else if (account != null && account.origin().equals(OwnAccount.origin(object))) {
      OwnAccounts.Held held = accounts.session(account, entry);
      write(
          object,
          logins.blocker(entry, account),
          account.key() == null ? null : account.key().publicKey(),
          held == null
              ? null
              : OwnAccounts.expiry(held, entry).truncatedTo(ChronoUnit.SECONDS).toString());
    }
  }

  private void write(
      SlurmLogin object,
      @Nullable BlockingCondition blocker,
      @Nullable String publicKey,
      @Nullable String expiry) {
    Condition ready =
        Conditions.of(
            object.getStatus() == null ? List.of() : object.getStatus().conditions(),
            "Ready",
            blocker == null,
            blocker == null ? "Connected" : blocker.reason().name(),
            blocker == null ? "The login works." : blocker.message(),
            Instant.now());
    SlurmLoginStatus status =
        new SlurmLoginStatus(
            publicKey, expiry, List.of(ready), object.getMetadata().getGeneration());
    if (!status.equals(object.getStatus())) {
      SlurmLogin update = new SlurmLogin();
      update.setMetadata(object.getMetadata());
      update.setStatus(status);
      client.resource(update).updateStatus();
    }
  }

  private @Nullable OwnAccount cached(OwnAccounts accounts, String namespace, String cluster) {
    Namespace found = registry.namespace(namespace);
    return found == null ? null : accounts.find(found, cluster);
  }
}
