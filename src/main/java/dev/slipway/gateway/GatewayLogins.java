package dev.slipway.gateway;

import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.service.Route;
import dev.slipway.site.LocalTransport;
import dev.slipway.site.LoginException;
import dev.slipway.site.Transport;
import dev.slipway.site.ssh.SshLogin;
import dev.slipway.site.ssh.SshTransport;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Logs in for the gateway. Credentials that were refused are never offered again. */
final class GatewayLogins {
  /** One version of one account's credentials. Its lock lets one login try them at a time. */
  private static final class Offered {
    @Nullable LoginException refusal;
  }

  private final Store<Secret> secrets;
  private final String namespace;
  private final Map<SshLogin, Offered> offered = new ConcurrentHashMap<>();

  GatewayLogins(Store<Secret> secrets, String namespace) {
    this.secrets = secrets;
    this.namespace = namespace;
  }

  /** A connection of its own, so that one replica's traffic does not queue behind another's. */
  Transport connect(Route.Entrance entrance) throws IOException {
    SlurmClusterSpec.Ssh ssh = entrance.ssh();
    if (ssh == null) {
      return new LocalTransport();
    }
    Secret secret = secrets.getByKey(namespace + "/" + entrance.secretName());
    SshLogin login =
        secret == null
            ? null
            : SshLogin.of(
                ssh.hosts(),
                ssh.jumpHosts(),
                ssh.knownHosts(),
                entrance.user(),
                secret.getData(),
                entrance.keyName());
    if (login == null) {
      throw new IOException("the login has no key");
    }
    Offered earlier = offered.computeIfAbsent(login, any -> new Offered());
    synchronized (earlier) {
      if (earlier.refusal != null) {
        throw earlier.refusal;
      }
      Transport transport = new SshTransport(login);
      try {
        transport.connect();
        return transport;
      } catch (LoginException e) {
        transport.close();
        earlier.refusal = e.kind() == LoginException.Kind.REFUSED ? e : null;
        throw e;
      }
    }
  }
}
