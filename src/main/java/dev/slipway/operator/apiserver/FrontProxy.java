package dev.slipway.operator.apiserver;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * How the API server proves itself. It has authorized whatever it passes on, so its certificate is
 * the only credential that is taken.
 *
 * @param authorities PEM; a certificate from the cluster's ordinary client CA does not count
 * @param allowedNames common names, any of which will do; all will if there are none
 */
record FrontProxy(String authorities, List<String> allowedNames, List<String> userHeaders) {

  static FrontProxy published(KubernetesClient client) {
    ConfigMap published =
        client
            .configMaps()
            .inNamespace("kube-system")
            .withName("extension-apiserver-authentication")
            .get();
    Map<String, String> data = published == null ? Map.of() : published.getData();
    String authorities = data.get("requestheader-client-ca-file");
    if (authorities == null) {
      throw new IllegalStateException("the API server has no --requestheader-client-ca-file");
    }
    return new FrontProxy(
        authorities,
        list(data.get("requestheader-allowed-names")),
        list(data.get("requestheader-username-headers")));
  }

  /** The user on whose behalf the API server calls. The handshake has checked the chain. */
  String user(SSLSocket socket, Exchange exchange) {
    Optional<String> user =
        userHeaders.stream().map(exchange::header).filter(name -> !name.isEmpty()).findFirst();
    if (!isProxy(socket) || user.isEmpty()) {
      throw new ApiError(ApiError.Reason.Unauthorized, "call through the Kubernetes API server");
    }
    return user.get();
  }

  private boolean isProxy(SSLSocket socket) {
    try {
      return new LdapName(socket.getSession().getPeerPrincipal().getName())
          .getRdns().stream()
              .anyMatch(
                  part ->
                      allowedNames.isEmpty()
                          || (part.getType().equals("CN")
                              && allowedNames.contains(part.getValue().toString())));
    } catch (SSLPeerUnverifiedException | InvalidNameException e) {
      return false;
    }
  }

  private static List<String> list(@Nullable String json) {
    return json == null
        ? List.of()
        : List.of(new KubernetesSerialization().unmarshal(json, String[].class));
  }
}
