package dev.slipway.operator.apiserver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.slipway.transfer.stream.Subresource;
import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.ServiceReference;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps the APIService and the webhook trusting the certificate that all replicas serve. The Secret
 * decides between replicas: each write is conditional, and the loser reads the winner's on its next
 * turn.
 */
record Registration(KubernetesClient client, String namespace) {
  private static final String API_SERVICE = Subresource.VERSION + "." + Subresource.GROUP;
  private static final String SECRET = "slipway-api-tls";
  private static final String WEBHOOK = "slipway-submitter";

  /** The certificate to serve, or nothing if the aggregated API is not installed. */
  Optional<ServingCertificate> renew() throws GeneralSecurityException, IOException {
    APIService registered = client.apiServices().withName(API_SERVICE).get();
    if (registered == null || registered.getSpec().getService() == null) {
      return Optional.empty();
    }
    ServiceReference service = registered.getSpec().getService();
    ServingCertificate serving = shared(service.getName() + "." + service.getNamespace() + ".svc");
    String bundle = encode(serving.certificate());
    if (!bundle.equals(registered.getSpec().getCaBundle())) {
      registered.getSpec().setCaBundle(bundle);
      registered.getSpec().setInsecureSkipTLSVerify(null);
      client.apiServices().resource(registered).update();
    }
    MutatingWebhookConfiguration hooks =
        client.resources(MutatingWebhookConfiguration.class).withName(WEBHOOK).get();
    if (hooks != null
        && !hooks.getWebhooks().stream()
            .allMatch(hook -> bundle.equals(hook.getClientConfig().getCaBundle()))) {
      hooks.getWebhooks().forEach(hook -> hook.getClientConfig().setCaBundle(bundle));
      client.resource(hooks).update();
    }
    return Optional.of(serving);
  }

  /** The API server retries a failed check ever more slowly, but at once after any change. */
  void announce() {
    client
        .apiServices()
        .withName(API_SERVICE)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"metadata\": {\"annotations\": {\"slipway.dev/serving-since\": \"%s\"}}}"
                .formatted(Instant.now()));
  }

  private ServingCertificate shared(String hostName) throws GeneralSecurityException, IOException {
    Secret stored = client.secrets().inNamespace(namespace).withName(SECRET).get();
    if (stored != null) {
      ServingCertificate found =
          new ServingCertificate(decode(stored, "tls.crt"), decode(stored, "tls.key"));
      if (found.serves(hostName, Instant.now())) {
        return found;
      }
    }
    ServingCertificate made = ServingCertificate.create(hostName, Instant.now());
    Map<String, String> data =
        Map.of("tls.crt", encode(made.certificate()), "tls.key", encode(made.key()));
    if (stored == null) {
      Secret secret =
          new SecretBuilder()
              .withNewMetadata()
              .withName(SECRET)
              .endMetadata()
              .withType("kubernetes.io/tls")
              .withData(data)
              .build();
      client.secrets().inNamespace(namespace).resource(secret).create();
    } else {
      stored.setData(data);
      client.secrets().inNamespace(namespace).resource(stored).update();
    }
    return made;
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(US_ASCII));
  }

  private static String decode(Secret secret, String key) {
    return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), US_ASCII);
  }
}
