package dev.slipway.operator.logins;

import dev.slipway.operator.Settings;
import dev.slipway.operator.Wakeups;
import dev.slipway.operator.metrics.Metrics;
import dev.slipway.site.Transport;
import dev.slipway.site.gate.InitBundle;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** Makes logins, and ends them in the background. */
@Singleton
final class LoginFactory {
  private final InitBundle init;
  private final Wakeups wakeups;
  private final Metrics metrics;
  private final RunOwners owners;
  private final String installation;

  LoginFactory(
      KubernetesClient client,
      Settings settings,
      Wakeups wakeups,
      Metrics metrics,
      RunOwners owners)
      throws IOException {
    this.wakeups = wakeups;
    this.metrics = metrics;
    this.owners = owners;
    init = InitBundle.read(settings.initDir());
    installation =
        client.namespaces().withName(settings.namespace()).require().getMetadata().getUid();
  }

  /** Unlike the name of the operator's namespace, this differs between Kubernetes clusters. */
  String installation() {
    return installation;
  }

  Login make(LoginPlan plan, Transport transport, BooleanSupplier severalClusters) {
    return new Login(
        plan, transport, init, new LoginEvents(plan, wakeups, metrics, owners, severalClusters));
  }

  static void retire(Login login, Runnable afterwards) {
    Thread closer =
        new Thread(
            () -> {
              login.retire();
              afterwards.run();
            },
            "slipway-retire");
    closer.setDaemon(true);
    closer.start();
  }
}
