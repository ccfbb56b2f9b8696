package dev.slipway.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.translate.Sources;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a namespace's Secrets and ConfigMaps when a job needs them. None is watched or kept. */
public final class NamespaceSources implements Sources {
  private final KubernetesClient client;
  private final String namespace;
  private final Map<String, Optional<Map<String, byte[]>>> read = new HashMap<>();

  public NamespaceSources(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
  }

  @Override
  public @Nullable Map<String, byte[]> secret(String name) {
    return read.computeIfAbsent(
            "secret/" + name,
            any ->
                Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get())
                    .map(secret -> decode(secret.getData())))
        .orElse(null);
  }

  @Override
  public @Nullable Map<String, byte[]> configMap(String name) {
    return read.computeIfAbsent(
            "configMap/" + name,
            any ->
                Optional.ofNullable(client.configMaps().inNamespace(namespace).withName(name).get())
                    .map(NamespaceSources::keys))
        .orElse(null);
  }

  private static Map<String, byte[]> keys(ConfigMap configMap) {
    Map<String, byte[]> keys = decode(configMap.getBinaryData());
    configMap.getData().forEach((key, text) -> keys.put(key, text.getBytes(UTF_8)));
    return keys;
  }

  private static Map<String, byte[]> decode(Map<String, String> base64) {
    Map<String, byte[]> keys = new HashMap<>();
    base64.forEach((key, value) -> keys.put(key, Base64.getDecoder().decode(value)));
    return keys;
  }
}
