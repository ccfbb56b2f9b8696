package dev.slipway.operator.logins;

import static java.util.Objects.requireNonNull;

import dev.slipway.operator.Leadership;
import dev.slipway.operator.Wakeups;
import dev.slipway.site.LoginException;
import dev.slipway.site.Transport;
import dev.slipway.site.ssh.HeldSession;
import dev.slipway.site.ssh.Person;
import dev.slipway.site.ssh.SshLogin;
import dev.slipway.site.ssh.SshTransport;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What users do with their own logins, and the SlurmLogins' status. All of it is the leader's. */
@Singleton
public final class SelfService {
  private static final Logger LOG = Logger.getLogger(SelfService.class);
  private static final Duration TICK = Duration.ofMillis(500);
  private static final int CACHE_TRIES = 100;

  /** A login that is not tried, since too many have been refused. */
  public static final class TooManyTries extends IOException {
    private static final long serialVersionUID = 1L;

    TooManyTries(String message) {
      super(message);
    }
  }

  private interface Try {
    void make(SshLogin login) throws LoginException;
  }

  private final KubernetesClient client;
  private final AccessRegistry registry;
  private final Leadership leadership;
  private final Wakeups wakeups;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  SelfService(
      KubernetesClient client, AccessRegistry registry, Leadership leadership, Wakeups wakeups) {
    this.client = client;
    this.registry = registry;
    this.leadership = leadership;
    this.wakeups = wakeups;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // it runs until the timer is shut down
  void start(@Observes StartupEvent event) {
    timer.scheduleWithFixedDelay(this::tend, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  @PreDestroy
  void close() {
    timer.shutdownNow();
  }

  /** Opens a session, and returns when it will end. */
  public Instant logIn(ClusterAccess entry, String namespace, Person person)
      throws IOException, InterruptedException {
    OwnAccounts accounts = registry.ownLogins().accounts();
    if (OwnAccounts.longestSession(entry) == 0) {
      throw new IllegalArgumentException(
          entry.clusterName() + " allows no held sessions: log in with --key");
    }
    OwnAccount account = settled(entry, namespace);
    if (account == null || account.key() != null) {
      throw new IllegalArgumentException(
          "there is no interactive SlurmLogin " + entry.clusterName());
    }
    attempt(entry, account, login -> accounts.hold(account, new HeldSession(login, person)));
    return Instant.now().plusSeconds(OwnAccounts.longestSession(entry));
  }

  /** Gives one try to a key that has not worked yet, or has been refused. */
  public void tryKey(ClusterAccess entry) throws IOException {
    OwnAccount account = entry.own();
    OwnLogins logins = registry.ownLogins();
    if (account != null
        && account.key() != null
        && (account.keyFault() != null || logins.refusal(account) != null)) {
      attempt(
          entry,
          account,
          login -> {
            try (Transport trial = new SshTransport(login)) {
              trial.connect();
            }
            logins.drop(account.id());
          });
    }
  }

  /** Ends the session, and forgets the account if its SlurmLogin has been deleted. */
  public void logOut(ClusterAccess entry, String namespace) {
    OwnLogins logins = registry.ownLogins();
    logins.accounts().settle(namespace, entry.clusterName());
    if (entry.own() != null) {
      logins.accounts().endSession(entry.own().id());
    }
    tend();
  }

  /** The SlurmLogin may have been written a moment ago. */
  private @Nullable OwnAccount settled(ClusterAccess entry, String namespace)
      throws InterruptedException {
    OwnAccounts accounts = registry.ownLogins().accounts();
    accounts.settle(namespace, entry.clusterName());
    OwnAccount account = accounts.find(namespace, entry.clusterName());
    for (int tries = 0; account == null && tries < CACHE_TRIES; tries++) {
      Thread.sleep(50);
      account = accounts.find(namespace, entry.clusterName());
    }
    return account;
  }

  private void attempt(ClusterAccess entry, OwnAccount account, Try attempt) throws IOException {
    AccountStore store = registry.ownLogins().accounts().store();
    RefusedTry counted =
        new RefusedTry(
            UUID.randomUUID().toString(),
            Instant.now().getEpochSecond(),
            account.namespaceUid(),
            account.cluster(),
            account.user());
    String objection = store.count(counted, account.proven());
    if (objection != null) {
      throw new TooManyTries(objection);
    }
    try {
      attempt.make(account.on(requireNonNull(entry.cluster().getSpec().ssh())));
      store.discount(counted);
      store.noteTry(account, null);
    } catch (LoginException e) {
      if (e.kind() == LoginException.Kind.REFUSED) {
        store.noteTry(account, String.valueOf(e.getMessage()));
      } else {
        store.discount(counted);
      }
      throw e;
    } finally {
      tend();
      wakeups.namespace(account.namespace());
    }
  }

  private synchronized void tend() {
    try {
      if (leadership.leads()) {
        new AccountRound(client, registry, wakeups).run();
      }
    } catch (RuntimeException e) {
      LOG.warnf("The SlurmLogins were not brought up to date: %s", e.getMessage());
    }
  }
}
