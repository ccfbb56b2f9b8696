package dev.slipway.operator.logins;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmLogin;
import dev.slipway.site.ssh.HeldSession;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps the stored accounts in step with the SlurmLogins, and holds the interactive sessions. */
final class OwnAccounts {
  /** A namespace cannot be deleted and made again so fast. */
  private static final Duration TRUSTED_FOR = Duration.ofSeconds(2);

  /** A session, and the account as it was when that was opened. */
  record Held(HeldSession session, String origin, Instant opened) {}

  private record Checked(@Nullable Namespace namespace, Instant at) {}

  private final KubernetesClient client;
  private final AccountStore store;
  private final Store<SlurmLogin> objects;
  private final Map<String, Held> sessions = new ConcurrentHashMap<>();
  private final Map<String, Checked> checked = new ConcurrentHashMap<>();

  OwnAccounts(KubernetesClient client, AccountStore store, Store<SlurmLogin> objects) {
    this.client = client;
    this.store = store;
    this.objects = objects;
  }

  AccountStore store() {
    return store;
  }

  /** A stale cache must never give a namespace the login of an earlier one of its name. */
  @Nullable OwnAccount find(String namespace, String cluster) {
    Checked last = checked.get(namespace);
    if (last == null || last.at().plus(TRUSTED_FOR).isBefore(Instant.now())) {
      last = new Checked(client.namespaces().withName(namespace).get(), Instant.now());
      checked.put(namespace, last);
    }
    return last.namespace() == null ? null : find(last.namespace(), cluster);
  }

  /** A namespace that is being deleted keeps its login, with which its jobs are cancelled. */
  @Nullable OwnAccount find(Namespace namespace, String cluster) {
    OwnAccount stored = store.get(OwnAccount.id(namespace.getMetadata().getUid(), cluster));
    return stored != null
            && isCurrent(stored, namespace, objects.getByKey(stored.namespace() + "/" + cluster))
        ? stored
        : null;
  }

  /** Makes, replaces or forgets an account, by what the API server says now. */
  synchronized void settle(String namespaceName, String cluster) {
    Namespace namespace = client.namespaces().withName(namespaceName).get();
    SlurmLogin object =
        client.resources(SlurmLogin.class).inNamespace(namespaceName).withName(cluster).get();
    for (OwnAccount stored : store.all()) {
      if (stored.namespace().equals(namespaceName)
          && stored.cluster().equals(cluster)
          && (namespace == null || !isCurrent(stored, namespace, object))) {
        endSession(stored.id());
        store.remove(stored.id());
      }
    }
    if (namespace != null && object != null) {
      String uid = namespace.getMetadata().getUid();
      if (store.get(OwnAccount.id(uid, cluster)) == null) {
        store.put(OwnAccount.of(object, uid));
      }
    }
  }

  void hold(OwnAccount account, HeldSession session) {
    Held before = sessions.put(account.id(), new Held(session, account.origin(), Instant.now()));
    if (before != null) {
      before.session().close();
    }
  }

  /** The account's session, if it is open and within its time. */
  @Nullable Held session(OwnAccount account, ClusterAccess entry) {
    Held held = sessions.get(account.id());
    return held != null
            && held.session().isOpen()
            && held.origin().equals(account.origin())
            && Instant.now().isBefore(expiry(held, entry))
        ? held
        : null;
  }

  static Instant expiry(Held held, ClusterAccess entry) {
    return held.opened().plusSeconds(longestSession(entry));
  }

  static int longestSession(ClusterAccess entry) {
    return requireNonNullElse(entry.access().maxSessionSeconds(), 86_400);
  }

  void endSession(String id) {
    Held held = sessions.remove(id);
    if (held != null) {
      held.session().close();
    }
  }

  /** Ends the account's session if it is over, or if there is no entry for it any more. */
  boolean endIfOver(OwnAccount account, @Nullable ClusterAccess entry) {
    Held held = sessions.get(account.id());
    boolean over =
        held != null
            && (entry == null || session(account, entry) == null)
            && sessions.remove(account.id(), held);
    if (over) {
      requireNonNull(held).session().close();
    }
    return over;
  }

  void forgetChecks() {
    checked.values().removeIf(last -> last.at().plus(TRUSTED_FOR).isBefore(Instant.now()));
  }

  private static boolean isCurrent(
      OwnAccount stored, Namespace namespace, @Nullable SlurmLogin object) {
    return stored.namespaceUid().equals(namespace.getMetadata().getUid())
        && (object == null
            ? namespace.isMarkedForDeletion()
            : stored.origin().equals(OwnAccount.origin(object)));
  }
}
