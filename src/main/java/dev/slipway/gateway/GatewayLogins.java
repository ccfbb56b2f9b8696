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
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Logs in for the gateway. Credentials that were refused are not offered again unless forgiven. */
final class GatewayLogins {
  private final Store<Secret> secrets;
  private final String namespace;
  private final Map<SshLogin, String> refusals = new ConcurrentHashMap<>();

  /** One for each account, so that its replicas do not all meet the same refusal. */
  private final Map<String, Object> turns = new ConcurrentHashMap<>();

  GatewayLogins(Store<Secret> secrets, String namespace) {
    this.secrets = secrets;
    this.namespace = namespace;
  }

  /** A connection of its own, so that one replica's traffic does not queue behind another's. */
  Transport connect(Route.Entrance entrance) throws IOException {
    if (entrance.ssh() == null) {
      return new LocalTransport();
    }
    SshLogin login = login(entrance).orElseThrow(() -> new IOException("the login has no key"));
    synchronized (turns.computeIfAbsent(login.toString(), any -> new Object())) {
      String refusal = refusals.get(login);
      if (refusal != null) {
        throw new IOException(refusal + "; once that is fixed, run `kubectl slurm doctor`");
      }
      Transport transport = new SshTransport(login);
      try {
        transport.connect();
        return transport;
      } catch (LoginException e) {
        transport.close();
        if (e.kind() == LoginException.Kind.REFUSED) {
          refusals.put(login, String.valueOf(e.getMessage()));
        }
        throw e;
      }
    }
  }

  /** Allows the logins of a service's replicas one more try. */
  void forgive(Route route) {
    route.backends().forEach(backend -> login(backend.entrance()).ifPresent(refusals::remove));
  }

  private Optional<SshLogin> login(Route.Entrance entrance) {
    SlurmClusterSpec.Ssh ssh = entrance.ssh();
    Secret secret = secrets.getByKey(namespace + "/" + entrance.secretName());
    return ssh == null || secret == null
        ? Optional.empty()
        : Optional.ofNullable(
            SshLogin.of(
                ssh.hosts(),
                ssh.jumpHosts(),
                ssh.knownHosts(),
                entrance.user(),
                secret.getData(),
                entrance.keyName()));
  }
}
