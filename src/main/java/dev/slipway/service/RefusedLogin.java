package dev.slipway.service;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.slipway.api.SlurmClusterSpec;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A login that a site has refused to a gateway. It is kept in an annotation of a Lease, so that no
 * other gateway, and no later one, tries it again. Deleting that allows one more try.
 *
 * @param credentials a digest of what was offered
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record RefusedLogin(String credentials, String message) {
  /** The Lease's label, and its annotation. */
  public static final String KEY = "slipway.dev/refused-login";

  /** An account has one Lease, whichever of its keys was refused last. */
  public static String leaseName(
      SlurmClusterSpec.Ssh ssh, String user, String secretName, String keyName) {
    return "refused."
        + DigestUtils.sha256Hex(
            String.join(" ", ssh.hosts().toString(), user, secretName, keyName));
  }
}
