package dev.slipway.operator.logins;

import static java.util.Objects.requireNonNull;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The logins of self-service namespaces. Each is made when it is needed, and ends when idle. */
final class OwnLogins {
  private static final Duration LINGER = Duration.ofMinutes(1);

  private record Used(Login login, Instant at) {}

  private final OwnAccounts accounts;
  private final LoginFactory factory;
  private final BooleanSupplier severalClusters;
  private final Map<String, Used> logins = new HashMap<>();

  OwnLogins(OwnAccounts accounts, LoginFactory factory, BooleanSupplier severalClusters) {
    this.accounts = accounts;
    this.factory = factory;
    this.severalClusters = severalClusters;
  }

  OwnAccounts accounts() {
    return accounts;
  }

  /** A self-service entry as one namespace has it. */
  ClusterAccess resolve(ClusterAccess entry, String namespace) {
    OwnAccount account = accounts.find(namespace, entry.clusterName());
    OwnAccounts.Held held = account == null ? null : accounts.session(account, entry);
    BlockingCondition fault = fault(entry, account, held);
    Login login = account == null || fault != null ? null : use(entry, account, held);
    return new ClusterAccess(entry.cluster(), entry.access(), login, fault, account);
  }

  /** What keeps an account from working, as far as is known without using it. */
  synchronized @Nullable BlockingCondition blocker(ClusterAccess entry, OwnAccount account) {
    BlockingCondition fault = fault(entry, account, accounts.session(account, entry));
    Used used = logins.get(account.id());
    return fault != null || used == null ? fault : used.login().client().blocker();
  }

  /** What the host said, if it has turned a working key down since. */
  synchronized @Nullable String refusal(OwnAccount account) {
    Used used = logins.get(account.id());
    return used == null ? null : used.login().guard().refusal();
  }

  /** Ends the logins that are idle, and cuts off those of other accounts than these. */
  synchronized void keepOnly(Set<String> usable) {
    for (Map.Entry<String, Used> entry : Map.copyOf(logins).entrySet()) {
      Used used = entry.getValue();
      if (!usable.contains(entry.getKey())
          || (used.at().plus(LINGER).isBefore(Instant.now()) && used.login().isIdle())) {
        drop(entry.getKey());
      }
    }
  }

  synchronized void drop(String id) {
    Used used = logins.remove(id);
    if (used != null) {
      used.login().revoke();
      LoginFactory.retire(used.login(), () -> {});
    }
  }

  synchronized List<Login> all() {
    return logins.values().stream().map(Used::login).toList();
  }

  private synchronized Login use(
      ClusterAccess entry, OwnAccount account, OwnAccounts.@Nullable Held held) {
    LoginPlan plan =
        LoginPlan.of(
            entry.cluster(),
            factory.installation(),
            account.on(requireNonNull(entry.cluster().getSpec().ssh())),
            held == null ? "" : held.opened().toString());
    Used used = logins.get(account.id());
    Login login;
    if (used != null && used.login().plan().equals(plan)) {
      login = used.login();
    } else {
      drop(account.id());
      login =
          factory.make(
              plan, held == null ? plan.transport() : held.session().transport(), severalClusters);
    }
    logins.put(account.id(), new Used(login, Instant.now()));
    return login;
  }

  static @Nullable BlockingCondition fault(
      ClusterAccess entry, @Nullable OwnAccount account, OwnAccounts.@Nullable Held held) {
    if (account != null && (account.key() != null || held != null)) {
      return held == null ? account.keyFault() : null;
    }
    return BlockingCondition.outage(
        Reason.LoginRequired,
        "Log in with `kubectl slurm login %s --cluster %s`."
            .formatted(account == null ? "USER" : account.user(), entry.clusterName()));
  }
}
