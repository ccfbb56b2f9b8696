package dev.slipway.operator.apiserver;

import dev.slipway.transfer.stream.Subresource;
import io.fabric8.kubernetes.api.model.APIResourceBuilder;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.APIResourceListBuilder;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;

/** Sends each request to its subresource, taking only the path and method that RBAC has judged. */
@Singleton
final class Routes {
  private static final Logger LOG = Logger.getLogger(Routes.class);
  private static final String GROUP_VERSION = Subresource.GROUP + "/" + Subresource.VERSION;
  private static final String ROOT = "/apis/" + GROUP_VERSION;
  private static final Pattern PATH =
      Pattern.compile(
          Pattern.quote(ROOT)
              + "/namespaces/([a-z0-9-]+)/slurmjobs/([a-z0-9][a-z0-9.-]*)/([a-z]+)");

  private final Targets targets;
  private final Checks checks;
  private final Accounts accounts;
  private final LeaderRelay relay;

  Routes(Targets targets, Checks checks, Accounts accounts, LeaderRelay relay) {
    this.accounts = accounts;
    this.relay = relay;
    this.targets = targets;
    this.checks = checks;
  }

  void handle(Exchange exchange, String user) throws IOException {
    if (exchange.path().equals(ROOT)) {
      exchange.reply(discovery());
      return;
    }
    Matcher path = PATH.matcher(exchange.path());
    Subresource subresource =
        Arrays.stream(Subresource.values())
            .filter(known -> path.matches() && known.segment().equals(path.group(3)))
            .findFirst()
            .orElseThrow(() -> new ApiError(ApiError.Reason.NotFound, "no such subresource"));
    if (!exchange.method().equals(subresource.method())) {
      throw new ApiError(
          ApiError.Reason.MethodNotAllowed,
          subresource.segment() + " takes " + subresource.method());
    }
    String namespace = path.group(1);
    String name = path.group(2);
    if (relay.passesOn(namespace, exchange, user)) {
      return;
    }
    LOG.logf(
        subresource.verb().equals("get") ? Logger.Level.DEBUG : Logger.Level.INFO,
        "%s asks for %s of %s/%s",
        user,
        subresource.segment(),
        namespace,
        name);
    switch (subresource) {
      case LOG -> new Logs(targets.find(namespace, name), exchange).serve();
      case FILES -> Copies.serve(targets.find(namespace, name).files(), exchange);
      case UPLOAD -> Uploads.files(targets.enabled(namespace, name).files(), exchange);
      case HOME -> Copies.serve(targets.home(namespace, exchange.text("cluster")), exchange);
      case HOMEUPLOAD ->
          Uploads.files(targets.enabledHome(namespace, exchange.text("cluster")), exchange);
      case REMOVE -> Removals.serve(targets.find(namespace, name).files(), exchange);
      case HOMEREMOVE ->
          Removals.serve(targets.home(namespace, exchange.text("cluster")), exchange);
      case VALUES ->
          Uploads.values(
              targets.enabledHome(namespace, exchange.text("cluster")), namespace, exchange);
      case SNAPSHOT ->
          Uploads.snapshot(targets.enabledHome(namespace, exchange.text("cluster")), exchange);
      case TOP -> Controls.top(targets.find(namespace, name), exchange);
      case ATTEMPTS -> JobHistory.serve(targets.find(namespace, name), exchange);
      case EXEC -> ExecStreams.exec(targets.enabled(namespace, name), exchange);
      case PORTFORWARD -> ExecStreams.forward(targets.enabled(namespace, name), exchange);
      case SIGNAL -> Controls.signal(targets.find(namespace, name), exchange);
      case RESTART -> Controls.restart(targets.enabled(namespace, name), exchange);
      case CANCELELEMENTS -> Controls.cancelElements(targets.find(namespace, name), exchange);
      case CANCEL -> Controls.cancel(targets.find(namespace, name), exchange, user);
      case LOGIN -> accounts.logIn(namespace, exchange);
      case LOGOUT -> accounts.logOut(namespace, exchange);
      case PURGE -> accounts.purge(namespace, exchange);
      case CHECK -> checks.serve(namespace, name, exchange);
    }
  }

  private static APIResourceList discovery() {
    APIResourceListBuilder list = new APIResourceListBuilder().withGroupVersion(GROUP_VERSION);
    for (Subresource subresource : Subresource.values()) {
      list.addToResources(
          new APIResourceBuilder()
              .withName("slurmjobs/" + subresource.segment())
              .withSingularName("")
              .withKind("SlurmJob")
              .withNamespaced(true)
              .withVerbs(subresource.verb())
              .build());
    }
    return list.build();
  }
}
