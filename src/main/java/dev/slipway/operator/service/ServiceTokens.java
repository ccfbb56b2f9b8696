package dev.slipway.operator.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.api.SlurmService;
import dev.slipway.operator.NamespaceSources;
import dev.slipway.service.Route;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The digests of the services' tokens. A tenant's Secrets are not watched, so each is read anew.
 */
final class ServiceTokens {
  private static final Duration RECHECK = Duration.ofSeconds(10);

  private record Read(String secret, String digest, Instant at) {}

  private final KubernetesClient client;
  private final Map<String, Read> read = new ConcurrentHashMap<>();

  ServiceTokens(KubernetesClient client) {
    this.client = client;
  }

  /** Null for a public service, and empty if there is no token. */
  @Nullable String digest(SlurmService service) {
    String name = service.getSpec().tokenSecretName();
    if (name == null) {
      return null;
    }
    String uid = service.getMetadata().getUid();
    Read last = read.get(uid);
    if (last == null
        || last.digest().isEmpty()
        || !last.secret().equals(name)
        || last.at().plus(RECHECK).isBefore(Instant.now())) {
      Map<String, byte[]> keys =
          new NamespaceSources(client, service.getMetadata().getNamespace()).secret(name);
      String token = keys == null ? "" : new String(keys.getOrDefault("token", new byte[0]), UTF_8);
      last = new Read(name, token.isBlank() ? "" : Route.digest(uid, token), Instant.now());
      read.put(uid, last);
    }
    return last.digest();
  }

  void forget(String uid) {
    read.remove(uid);
  }
}
