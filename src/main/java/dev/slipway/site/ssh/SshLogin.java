package dev.slipway.site.ssh;

import java.util.List;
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

  public SshLogin {
    hosts = List.copyOf(hosts);
    jumpHosts = List.copyOf(jumpHosts);
  }

  /** Leaves out the credentials. */
  @Override
  public String toString() {
    return user + "@" + String.join(",", hosts);
  }
}
