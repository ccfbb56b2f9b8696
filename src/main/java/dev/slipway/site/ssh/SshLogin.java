package dev.slipway.site.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that it takes to log in as one account.
 *
 * @param hosts login nodes as {@code host[:port]}, tried in order
 * @param jumpHosts a chain of {@code [user@]host[:port]}, the first reached directly
 * @param knownHosts the pinned keys of all those hosts, in OpenSSH's format
 */
public record SshLogin(
    List<String> hosts,
    List<String> jumpHosts,
    String knownHosts,
    String user,
    String privateKey,
    @Nullable String certificate,
    @Nullable String passphrase) {

  /** The usual name of the key in a Secret. */
  public static final String KEY_NAME = "ssh-privatekey";

  public SshLogin {
    hosts = List.copyOf(hosts);
    jumpHosts = List.copyOf(jumpHosts);
  }

  /** From the data of a Secret, or null if that has no key under this name. */
  public static @Nullable SshLogin of(
      List<String> hosts,
      List<String> jumpHosts,
      String knownHosts,
      String user,
      Map<String, String> secret,
      String keyName) {
    String key = value(secret, keyName);
    return key == null
        ? null
        : new SshLogin(
            hosts,
            jumpHosts,
            knownHosts,
            user,
            key,
            value(secret, "ssh-certificate"),
            value(secret, "passphrase"));
  }

  private static @Nullable String value(Map<String, String> secret, String key) {
    String encoded = secret.get(key);
    return encoded == null ? null : new String(Base64.getDecoder().decode(encoded), UTF_8);
  }

  /** Differs if anything does that could change a host's answer. */
  public String digest() {
    return DigestUtils.sha256Hex(
        Arrays.asList(hosts, jumpHosts, knownHosts, user, privateKey, certificate, passphrase)
            .toString());
  }

  /** Leaves out the credentials. */
  @Override
  public String toString() {
    return user + "@" + String.join(",", hosts);
  }
}
