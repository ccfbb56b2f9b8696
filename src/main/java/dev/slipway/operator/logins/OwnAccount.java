package dev.slipway.operator.logins;

import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.api.SlurmLogin;
import dev.slipway.api.SlurmLoginSpec;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.site.ssh.NewKey;
import dev.slipway.site.ssh.SshLogin;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the operator keeps of a SlurmLogin. It belongs to the namespace's UID.
 *
 * @param origin the object and the spec that it was made for
 * @param key null for an interactive login
 * @param proven whether it has ever worked
 * @param refusal what the host said of the key, if that was the last thing that it said
 */
public record OwnAccount(
    String namespace,
    String namespaceUid,
    String cluster,
    String origin,
    String user,
    @Nullable NewKey key,
    boolean proven,
    @Nullable String refusal) {

  static OwnAccount of(SlurmLogin login, String namespaceUid) {
    ObjectMeta metadata = login.getMetadata();
    return new OwnAccount(
        metadata.getNamespace(),
        namespaceUid,
        metadata.getName(),
        origin(login),
        login.getSpec().user(),
        login.getSpec().authentication() == SlurmLoginSpec.Authentication.Key
            ? NewKey.make("slipway:" + metadata.getNamespace())
            : null,
        false,
        null);
  }

  static String origin(SlurmLogin login) {
    return login.getMetadata().getUid() + "/" + login.getMetadata().getGeneration();
  }

  static String id(String namespaceUid, String cluster) {
    return DigestUtils.sha256Hex(namespaceUid + "/" + cluster).substring(0, 32);
  }

  String id() {
    return id(namespaceUid, cluster);
  }

  /** After a try, which has worked unless the host's refusal is given. */
  OwnAccount tried(@Nullable String refused) {
    return new OwnAccount(
        namespace,
        namespaceUid,
        cluster,
        origin,
        user,
        key,
        proven || refused == null,
        key == null ? null : refused);
  }

  OwnAccount withKey(@Nullable NewKey other) {
    return new OwnAccount(namespace, namespaceUid, cluster, origin, user, other, proven, refusal);
  }

  SshLogin on(SlurmClusterSpec.Ssh ssh) {
    return new SshLogin(
        ssh.hosts(),
        ssh.jumpHosts(),
        ssh.knownHosts(),
        user,
        key == null ? "" : key.privateKey(),
        null,
        null);
  }

  /** What keeps a key from being used. Only a person has it tried. */
  @Nullable BlockingCondition keyFault() {
    if (refusal != null) {
      return BlockingCondition.outage(
          Reason.LoginRefused,
          "The key was refused, and is not tried again until `kubectl slurm doctor` is run: "
              + refusal);
    }
    return proven
        ? null
        : BlockingCondition.outage(
            Reason.LoginRequired,
            "Add the SlurmLogin's public key to the authorized_keys of %s, and run `kubectl slurm doctor`."
                .formatted(user));
  }
}
