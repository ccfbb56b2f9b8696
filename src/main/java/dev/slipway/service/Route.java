package dev.slipway.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.slipway.api.SlurmClusterSpec;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.security.MessageDigest;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that a gateway knows of one service. The operator keeps it in a ConfigMap of its own
 * namespace, so the gateway needs no right in a tenant's, and works while the operator is away.
 *
 * @param tokenDigest null for a public service, and empty where nobody may call
 * @param probePath null where a connection is proof enough
 * @param absence what a caller is told if no replica is ready
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Route(
    String uid,
    String namespace,
    String name,
    int port,
    @Nullable String tokenDigest,
    @Nullable String probePath,
    int holdSeconds,
    String absence,
    List<Backend> backends) {

  /** A label of the ConfigMap, with the service's UID. */
  public static final String LABEL = "slipway.dev/route";

  public static final String KEY = "route.json";

  /** A replica that runs. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Backend(
      String job, String directory, String jobId, boolean draining, Entrance entrance) {}

  /**
   * The way to an account on a cluster.
   *
   * @param ssh null for a local cluster
   */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Entrance(
      SlurmClusterSpec.@Nullable Ssh ssh,
      String user,
      String secretName,
      String keyName,
      String slurmCluster,
      String initDir) {}

  public static Route in(ConfigMap map, KubernetesSerialization json) {
    return json.unmarshal(map.getData().get(KEY), Route.class);
  }

  /** A token from a file usually ends in a newline that no header can carry. */
  public static String digest(String uid, String token) {
    return DigestUtils.sha256Hex(uid + token.replace("\uFEFF", "").strip());
  }

  /** Whether a request with this Authorization header may pass. */
  public boolean admits(@Nullable String authorization) {
    String scheme = "Bearer ";
    return tokenDigest == null
        || (authorization != null
            && authorization.regionMatches(true, 0, scheme, 0, scheme.length())
            && MessageDigest.isEqual(
                tokenDigest.getBytes(UTF_8),
                digest(uid, authorization.substring(scheme.length())).getBytes(UTF_8)));
  }
}
