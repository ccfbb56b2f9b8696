package dev.slipway.operator.logins;

import dev.slipway.api.Conditions;
import dev.slipway.api.SlurmCluster;
import dev.slipway.remote.Reason;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Refused logins, as conditions of their SlurmCluster. There they outlast the operator, whose every
 * restart would otherwise count against the account once more.
 */
public final class RefusedLogins {
  private static final String TYPE = "LoginRefused.";
  private static final int TRIES = 5;

  private RefusedLogins() {}

  /** Has a new login take over the refusal that is stored for it, if there is one. */
  static void restore(SlurmCluster cluster, Login login) {
    stored(cluster, login)
        .filter(condition -> condition.getStatus().equals("True"))
        .ifPresent(condition -> login.guard().refuse(condition.getMessage()));
  }

  /**
   * The condition that a login calls for. It first heeds {@link #lift}, which any replica may do.
   */
  public static Optional<Condition> condition(SlurmCluster cluster, Login login, Instant now) {
    if (stored(cluster, login).filter(old -> old.getStatus().equals("False")).isPresent()) {
      login.forgive();
      login.client().retryNow();
    }
    return Optional.ofNullable(login.guard().refusal())
        .map(
            why ->
                Conditions.of(
                    conditions(cluster), type(login), true, Reason.LoginRefused.name(), why, now));
  }

  /** Records that a login which was refused has worked since. */
  public static void lift(KubernetesClient client, String clusterName, Login login) {
    Resource<SlurmCluster> resource = client.resources(SlurmCluster.class).withName(clusterName);
    for (int tries = 1; ; tries++) {
      SlurmCluster cluster = resource.require();
      Optional<Condition> refused = stored(cluster, login);
      try {
        if (refused.isPresent()) {
          refused.get().setStatus("False");
          client.resource(cluster).updateStatus();
        }
        return;
      } catch (KubernetesClientException e) {
        // The leader may be writing the same news.
        if (e.getCode() != HttpURLConnection.HTTP_CONFLICT || tries == TRIES) {
          throw e;
        }
      }
    }
  }

  private static Optional<Condition> stored(SlurmCluster cluster, Login login) {
    return conditions(cluster).stream()
        .filter(one -> one.getType().equals(type(login)))
        .findFirst();
  }

  private static List<Condition> conditions(SlurmCluster cluster) {
    return cluster.getStatus() == null ? List.of() : cluster.getStatus().conditions();
  }

  private static String type(Login login) {
    return TYPE + login.plan().fingerprint();
  }
}
