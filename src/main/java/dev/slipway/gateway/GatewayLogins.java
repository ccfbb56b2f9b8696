package dev.slipway.gateway;

import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.service.RefusedLogin;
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

/** Logs in for the gateway. Credentials that were refused are not offered again. */
final class GatewayLogins {
  private final Store<Secret> secrets;
  private final String namespace;
  private final GatewayRefusals refusals;

  /** One for each account, so that its replicas do not all meet the same refusal. */
  private final Map<String, Object> turns = new ConcurrentHashMap<>();

  GatewayLogins(Store<Secret> secrets, String namespace, GatewayRefusals refusals) {
    this.secrets = secrets;
    this.namespace = namespace;
    this.refusals = refusals;
  }

  /** A connection of its own, so that one replica's traffic does not queue behind another's. */
  Transport connect(Route.Entrance entrance) throws IOException {
    SlurmClusterSpec.Ssh ssh = entrance.ssh();
    if (ssh == null) {
      return new LocalTransport();
    }
    SshLogin login = login(ssh, entrance);
    String account =
        RefusedLogin.leaseName(ssh, entrance.user(), entrance.secretName(), entrance.keyName());
    synchronized (turns.computeIfAbsent(account, any -> new Object())) {
      String refusal = refusals.of(account, login.digest());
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
          refusals.keep(account, new RefusedLogin(login.digest(), String.valueOf(e.getMessage())));
        }
        throw e;
      }
    }
  }

  private SshLogin login(SlurmClusterSpec.Ssh ssh, Route.Entrance entrance) throws IOException {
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
    return login;
  }
}
