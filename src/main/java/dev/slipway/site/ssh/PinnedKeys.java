package dev.slipway.site.ssh;

import dev.slipway.site.LoginException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.jspecify.annotations.Nullable;

/** The host keys that a SlurmCluster pins. Nothing is ever learnt from a host. */
final class PinnedKeys {
  private static final String AUTHORITY = "cert-authority";
  private static final String REVOKED = "revoked";

  private record Pin(KnownHostEntry entry, PublicKey key) {}

  private final List<Pin> pins = new ArrayList<>();

  PinnedKeys(String knownHosts) throws LoginException {
    List<String> lines = PastedText.withoutByteOrderMarks(knownHosts).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        KnownHostEntry entry = KnownHostEntry.parseKnownHostEntry(lines.get(i));
        PublicKey key =
            entry == null
                ? null
                : entry.getKeyEntry().resolvePublicKey(null, PublicKeyEntryResolver.IGNORING);
        if (entry != null && key != null) {
          pins.add(new Pin(entry, key));
        }
      } catch (IOException | GeneralSecurityException | RuntimeException e) {
        throw new LoginException(
            LoginException.Kind.HOST_KEY,
            "line %d of knownHosts is not \"HOST TYPE KEY\": paste what ssh-keyscan prints"
                .formatted(i + 1),
            e);
      }
    }
  }

  /** Whether a key of this signature algorithm could pass, so that the host is asked for it. */
  boolean expects(Hop hop, String algorithm) {
    if (KeyUtils.isCertificateAlgorithm(algorithm)) {
      return keys(hop, AUTHORITY).findAny().isPresent();
    }
    String type = KeyUtils.getCanonicalKeyType(algorithm);
    return keys(hop, null).anyMatch(key -> type.equals(KeyUtils.getKeyType(key)));
  }

  /**
   * Why the key must be refused, if it must. A certificate gets here only once the library has
   * checked its signature, dates and host name; otherwise its bare key does.
   */
  Optional<String> objection(Hop hop, PublicKey offered) {
    PublicKey key = offered instanceof OpenSshCertificate c ? c.getCertPubKey() : offered;
    PublicKey signer = offered instanceof OpenSshCertificate c ? c.getCaPubKey() : null;
    String subject =
        "the host key of %s (%s %s)"
            .formatted(hop, KeyUtils.getKeyType(key), KeyUtils.getFingerPrint(key));
    if (has(hop, REVOKED, key) || has(hop, REVOKED, signer)) {
      return Optional.of(subject + " is revoked in knownHosts");
    }
    if (has(hop, null, key) || has(hop, AUTHORITY, signer)) {
      return Optional.empty();
    }
    boolean changed = keys(hop, null).findAny().isPresent();
    return Optional.of(
        subject
            + (changed ? " has changed from the pinned one" : " is unknown")
            + ": confirm the fingerprint with the site, then put the key in knownHosts");
  }

  private boolean has(Hop hop, @Nullable String marker, @Nullable PublicKey key) {
    return key != null && keys(hop, marker).anyMatch(pinned -> KeyUtils.compareKeys(pinned, key));
  }

  /** As in OpenSSH, an entry that names no port serves for all of a host's ports. */
  private Stream<PublicKey> keys(Hop hop, @Nullable String marker) {
    return pins.stream()
        .filter(pin -> Objects.equals(pin.entry().getMarker(), marker))
        .filter(
            pin ->
                pin.entry().isHostMatch(hop.host(), hop.port())
                    || pin.entry().isHostMatch(hop.host(), Hop.SSH_PORT))
        .map(Pin::key);
  }
}
