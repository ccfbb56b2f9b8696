package dev.slipway.operator.logins;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.site.LocalTransport;
import dev.slipway.site.LoginSettings;
import dev.slipway.site.Transport;
import dev.slipway.site.ssh.SshLogin;
import dev.slipway.site.ssh.SshTransport;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that a login is made from. Entries with equal plans share one login, and a login lasts for as
 * long as its plan does not change.
 *
 * @param slurmCluster for -M, or nothing
 * @param ssh null for the operator's own machine
 * @param secretVersion lets any edit of the Secret bring about another try after a refusal
 */
public record LoginPlan(
    String cluster,
    String slurmCluster,
    @Nullable SshLogin ssh,
    String secretVersion,
    LoginSettings settings) {

  /** Throws IllegalArgumentException if the entry's Secret is missing or has no key. */
  static LoginPlan of(
      SlurmCluster cluster,
      SlurmClusterSpec.Access access,
      String installation,
      Function<String, @Nullable Secret> secrets) {
    SlurmClusterSpec.Ssh ssh = cluster.getSpec().ssh();
    if (ssh == null) {
      return of(cluster, installation, null, "");
    }
    Secret secret = secrets.apply(requireNonNull(access.secretName()));
    SshLogin login =
        SshLogin.of(
            ssh.hosts(),
            ssh.jumpHosts(),
            ssh.knownHosts(),
            requireNonNull(access.user()),
            secret == null ? Map.of() : secret.getData(),
            SshLogin.KEY_NAME);
    if (secret == null || login == null) {
      throw new IllegalArgumentException(
          "Secret \"%s\" of the operator's namespace %s."
              .formatted(
                  access.secretName(),
                  secret == null ? "does not exist" : "has no " + SshLogin.KEY_NAME));
    }
    return of(cluster, installation, login, secret.getMetadata().getResourceVersion());
  }

  static LoginPlan of(
      SlurmCluster cluster, String installation, @Nullable SshLogin ssh, String version) {
    SlurmClusterSpec spec = cluster.getSpec();
    SlurmClusterSpec.Limits limits =
        requireNonNullElse(spec.limits(), new SlurmClusterSpec.Limits(null, null, null, null));
    String name = cluster.getMetadata().getName();
    LoginSettings settings =
        new LoginSettings(
            installation,
            name,
            requireNonNullElse(spec.stateDir(), "$HOME/.slipway"),
            Duration.ofSeconds(requireNonNullElse(limits.pollSeconds(), 30)),
            Duration.ofSeconds(requireNonNullElse(limits.filePollSeconds(), 1)),
            requireNonNullElse(limits.submitsPerMinute(), 120),
            requireNonNullElse(limits.maxActiveJobs(), 1000),
            requireNonNullElse(spec.retentionDays(), 30));
    return new LoginPlan(name, requireNonNullElse(spec.slurmCluster(), ""), ssh, version, settings);
  }

  public String user() {
    return ssh == null ? "local" : ssh.user();
  }

  /** Changes with all that could make a refused login work, and tells nothing of its key. */
  String fingerprint() {
    String route = ssh == null ? "" : ssh + " " + ssh.jumpHosts();
    return DigestUtils.sha256Hex(route + " " + secretVersion).substring(0, 12);
  }

  Transport transport() {
    return ssh == null ? new LocalTransport() : new SshTransport(ssh);
  }
}
