package dev.slipway.translate.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Picks from a job's pull secrets the one login that its image needs; no other leaves Kubernetes.
 */
public final class PullSecrets {
  private static final ObjectMapper JSON = new ObjectMapper();

  private PullSecrets() {}

  /**
   * A Docker configuration with the login for the image's registry, if there is one. As in a Pod,
   * an entry may have a path, or {@code *} for a part of the host's name, and the longest counts.
   *
   * @param configurations the {@code .dockerconfigjson} of each Secret
   * @throws IllegalArgumentException if one is malformed; the message quotes nothing from it
   */
  public static Optional<byte[]> authFile(String image, List<byte[]> configurations) {
    if (image.startsWith("/") || configurations.isEmpty()) {
      return Optional.empty();
    }
    ImageReference reference = ImageReference.parse(image);
    return configurations.stream()
        .flatMap(configuration -> entries(configuration).properties().stream())
        .filter(entry -> covers(entry.getKey(), reference))
        .max(Comparator.comparingInt(entry -> entry.getKey().length()))
        .map(entry -> Map.of(reference.registry(), Map.of("auth", login(entry.getValue()))))
        .map(auths -> JSON.valueToTree(Map.of("auths", auths)).toString().getBytes(UTF_8));
  }

  private static JsonNode entries(byte[] configuration) {
    try {
      JsonNode root = JSON.readTree(configuration);
      if (root.isObject()) {
        return root.has("auths") ? root.path("auths") : root;
      }
    } catch (IOException withSecretText) {
      // The parser's message would quote the secret.
    }
    throw new IllegalArgumentException("one of imagePullSecrets is not a Docker configuration");
  }

  private static boolean covers(String key, ImageReference image) {
    String[] parts = key.replaceFirst("^https?://", "").split("/", 2);
    String host = Pattern.quote(ImageReference.canonical(parts[0])).replace("*", "\\E[^.]*\\Q");
    String path = parts.length == 1 ? "" : parts[1].replaceAll("^v[12](/|$)|/$", "");
    return image.registry().matches(host)
        && (path.isEmpty() || (image.repository() + "/").startsWith(path + "/"));
  }

  private static String login(JsonNode entry) {
    String pair = entry.path("username").asText() + ":" + entry.path("password").asText();
    try {
      String encoded = entry.path("auth").asText();
      pair = encoded.isEmpty() ? pair : new String(Base64.getDecoder().decode(encoded), UTF_8);
    } catch (IllegalArgumentException withSecretText) {
      pair = "";
    }
    if (pair.indexOf(':') < 1) {
      throw new IllegalArgumentException(
          "the entry of imagePullSecrets for this image has no user name and password");
    }
    return Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }
}
